"""What was audited. It needs no findings, so `auditor check` can say it before a run."""

from auditor.schema.run import SetupPart
from auditor.wording import Catalogue, brief


def report_title(setup: SetupPart, say: Catalogue) -> str:
    is_default = setup.title == type(setup.config).model_fields["title"].default
    return say("page.default_title") if is_default else setup.title


def overridden(setup: SetupPart) -> list[str]:
    """The thresholds that the config sets in place of the rulebook's."""
    return list(setup.config.thresholds.model_dump(exclude_none=True))


def audited_sentences(setup: SetupPart, say: Catalogue) -> list[str]:
    about, attributes = setup.config.about, list(map(brief, setup.config.protected))
    said = []
    if not about.name and setup.model:
        said.append(say("page_one.scope.library", library=setup.model.library))
    system = about.name and brief(about.name)
    if about.name and about.version:
        system = say("page_one.scope.versioned", name=about.name, version=about.version)
    if named := say.commas(filter(None, [system, about.period and brief(about.period)])):
        said.append(say("page_one.scope.system", system=named))
    key = "page_one.scope.people" if attributes else "page_one.scope.rows"
    said.append(say(key, count=setup.rows.audited, attributes=attributes))
    return [*said, *filter(None, [what_counts(setup, say)])]


def rulebook_sentence(setup: SetupPart, say: Catalogue) -> str:
    count = len(overridden(setup))
    key = "page_one.scope.rulebook_overridden" if count else "page_one.scope.rulebook"
    return say(key, title=setup.profile.title, count=count)


def what_counts(setup: SetupPart, say: Catalogue) -> str:
    """What the rates count as favourable."""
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
    return say.variant("page_one.scope.selected", cases, **arguments)
