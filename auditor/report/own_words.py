"""What the user calls the two decisions, such as "approved" and "denied"."""

from collections.abc import Sequence
from dataclasses import dataclass

from auditor.labels import label_key
from auditor.schema.run import SetupPart
from auditor.wording import Catalogue

_YES = {"1", "y", "yes", "true"}


@dataclass(frozen=True)
class OwnWords:
    selected: str
    refused: str
    names_refusal: bool
    """Whether `refused` is the user's word, and so true of everyone who was not selected."""

    @property
    def arguments(self) -> dict[str, str]:
        return {"selected": self.selected, "refused": self.refused}


def own_words(setup: SetupPart, say: Catalogue) -> OwnWords:
    given, role = setup.config.report.words, setup.roles.decision
    selected = refused = None
    if setup.basis == "decision" and role:
        selected = _word(say, "selected", role.favourable, role.column)
        refused = _word(say, "refused", role.unfavourable, role.column)
    elif setup.basis == "model" and setup.model:
        selected = _word(say, "selected", setup.model.favourable, "")
    refused = given.refused or refused
    return OwnWords(
        given.selected or selected or say("page_one.words.selected.default"),
        refused or say("page_one.words.refused.default"),
        refused is not None,
    )


def _word(say: Catalogue, side: str, labels: Sequence[str], column: str) -> str | None:
    """The word that all the labels are; or that the column is, where they all mean yes."""
    names = set(map(label_key, labels))
    if names and names <= _YES:
        names = {label_key(column).removeprefix("is_").removeprefix("was_")}
    for key in say.names_under(f"page_one.words.{side}"):
        word = say(f"page_one.words.{side}.{key}")
        spellings = {label_key(word), key, key.removesuffix("d"), key.removesuffix("ed")}
        if key != "default" and names and names <= spellings:
            return word
    return None
