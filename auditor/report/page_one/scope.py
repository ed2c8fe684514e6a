"""What was audited. It needs no findings, so `auditor check` can say it before a run."""

from collections.abc import Iterator

from auditor.report.own_words import own_words
from auditor.report.row_account import rows_accounted_for
from auditor.schema.run import SetupPart
from auditor.wording import Catalogue, brief

MOST_LABELS = 8


def report_title(setup: SetupPart, say: Catalogue) -> str:
    is_default = setup.title == type(setup.config).model_fields["title"].default
    return say("page.default_title") if is_default else setup.title


def overridden(setup: SetupPart) -> list[str]:
    """The thresholds that the config sets in place of the rulebook's."""
    return list(setup.config.thresholds.model_dump(exclude_none=True))


def audited_sentences(setup: SetupPart, say: Catalogue, people: int | None = None) -> list[str]:
    """`people`: how many there are, where `data.id` says that rows repeat them."""
    about, said = setup.config.about, []
    if not about.name and setup.model:
        said.append(say("page_one.scope.library", library=setup.model.library))
    system = about.name and brief(about.name)
    if about.name and about.version:
        system = say("page_one.scope.versioned", name=about.name, version=about.version)
    if named := say.commas(filter(None, [system, about.period and brief(about.period)])):
        said.append(say("page_one.scope.system", system=named))
    said += _who(setup, say, people)
    said += rows_accounted_for(setup.rows, say)
    said.append(what_counts(setup, say, own_words(setup, say).selected))
    return [*filter(None, said), *_unfavourable_labels(setup, say), *_training(setup, say)]


def _who(setup: SetupPart, say: Catalogue, people: int | None) -> Iterator[str]:
    data, attributes = setup.config.data, list(setup.config.protected)
    has_repeats = bool(data.id_column) if people is None else people != setup.rows.audited
    key = "rows" if not attributes else "rows_by" if has_repeats else "people"
    yield say(f"page_one.scope.{key}", count=setup.rows.audited, attributes=attributes)
    if people is not None and has_repeats:
        yield say("page_one.scope.repeated", count=people)
    if data.weight:
        yield say("page_one.scope.weighted", column=data.weight)


def _training(setup: SetupPart, say: Catalogue) -> Iterator[str]:
    if setup.model and setup.roles.outcome:
        key = {True: "held_out", False: "trained_on", None: "undeclared"}[
            setup.config.data.held_out
        ]
        yield say(f"page_one.scope.training.{key}")


def _unfavourable_labels(setup: SetupPart, say: Catalogue) -> Iterator[str]:
    """With several, one may be no refusal at all, such as "withdrawn"."""
    for role in (setup.roles.decision, setup.roles.outcome):
        if role and len(role.unfavourable) > 1:
            labels = say.listed((say.quoted([label]) for label in role.unfavourable), MOST_LABELS)
            yield say("page_one.scope.unfavourable", column=role.column, labels=labels)


def rulebook_sentence(setup: SetupPart, say: Catalogue) -> str:
    count = len(overridden(setup))
    key = "page_one.scope.rulebook_overridden" if count else "page_one.scope.rulebook"
    return say(key, title=setup.profile.title, count=count)


def what_counts(setup: SetupPart, say: Catalogue, selected: str | None = None) -> str:
    """What the rates count as favourable."""
    if not setup.rows.audited:
        return ""
    word = selected or say("page_one.words.selected.default")
    if stages := [stage.column for stage in setup.config.data.stages]:
        return say("page_one.scope.stages", selected=word, stages=say.listed(stages, len(stages)))
    roles, model = setup.roles, setup.model
    role = {"decision": roles.decision, "outcome": roles.outcome}.get(setup.basis, roles.score)
    holds: dict[str, object] = {setup.basis: True, "no_protected": not setup.config.protected}
    arguments: dict[str, object] = {}
    if role and setup.basis != "model":
        holds |= {"recorded": True, "labelled": role.favourable, "higher": role.better == "higher"}
        arguments = vars(role)
    elif model:
        holds |= {
            "by_threshold": model.rule == "threshold",
            "has_cut": model.threshold is not None,
            "labelled": model.favourable,
            "higher": model.direction > 0,
            model.units: True,
        }
        arguments = vars(model)
    cases = [case for case, is_so in holds.items() if is_so]
    return say.variant("page_one.scope.selected", cases, **arguments, selected=word)
