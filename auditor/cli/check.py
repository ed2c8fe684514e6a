"""`auditor check`: the mistakes that a run would meet, or else how the inputs were read."""

from collections.abc import Iterator
from pathlib import Path

from auditor.cli.prepared import prepared
from auditor.config.settings import load_config
from auditor.errors import Mistakes
from auditor.labels import MISSING
from auditor.pipeline.check_inputs import CheckedInputs, checked
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.provenance import logo_data_url, now
from auditor.report.overrides import check_templates
from auditor.report.page_one.scope import audited_sentences, rulebook_sentence
from auditor.schema.run import RoleSummary, SetupPart
from auditor.wording import Catalogue, catalogue, printable

MOST_LABELS_LISTED = 12


def check_text(
    source: Path, data: Path | None, model: Path | None, trust_model: bool, period: str | None
) -> str:
    mistakes = Mistakes()
    # `prepare` reports the config's own mistakes.
    config, origin = load_config(source, Mistakes())
    with mistakes.gathered():
        inputs = prepared(source, data, model, trust_model, period)
        found = checked(inputs)
    look = config.report
    with mistakes.gathered():
        now()
    with mistakes.gathered():
        logo_data_url(look.logo, origin.at("report", "logo"))
    with mistakes.gathered():
        check_templates(look)
    if mistakes:
        raise mistakes.as_error()
    if look.templates:
        _try_templates(inputs)
    return printable("\n".join(_lines(found, catalogue(look.language, look.templates))))


def _try_templates(inputs: Inputs) -> None:
    """A misspelt field shows only when its template is filled, which takes a whole audit."""
    from auditor.pipeline.run import run_audit
    from auditor.report.documents import draw
    from auditor.schema.report import parse_report

    draw(parse_report(run_audit(inputs)), ["html", "pdf"], inputs.config.report.templates)


def _lines(found: CheckedInputs, say: Catalogue) -> Iterator[str]:
    setup = found.setup
    yield say("check.table", table=found.table, count=setup.rows.table_rows)
    if join := setup.rows.join:
        yield say("check.join", **vars(join))
    for key, role in vars(found.roles).items():
        if role:
            yield say(f"check.{key}", column=role.column)
            yield "  " + "; ".join(_labels(role, say))
    if model := setup.model:
        yield say("check.model", kind=model.kind, library=model.library, range=found.score_range)
    elif setup.config.model.fit:
        yield say(f"check.stand_in.{setup.config.model.fit}")
    for attribute, settings in setup.config.protected.items():
        yield say("check.protected", attribute=attribute)
        for group, people in found.group_sizes.get(attribute, {}).items():
            if people or group != MISSING:
                yield "  " + say("check.group", group=group, people=people)
        if groups := settings.probabilities:
            yield "  " + say("check.probabilities", groups=say.listed(groups, MOST_LABELS_LISTED))
    yield from _features(setup, say)
    for note in setup.notes:
        yield say("check.note", note=say.note(note))
    yield ""
    yield say("check.ready")
    yield " ".join([*audited_sentences(setup, say), rulebook_sentence(setup, say)])


def _labels(role: RoleSummary, say: Catalogue) -> Iterator[str]:
    if role.better:
        yield say(f"check.better.{role.better}")
        return
    for kind in ("favourable", "unfavourable", "not_recorded"):
        if labels := getattr(role, kind):
            yield say(f"check.labels.{kind}", labels=say.listed(labels, MOST_LABELS_LISTED))
        elif kind != "not_recorded":
            yield say(f"check.labels.no_{kind}")


def _features(setup: SetupPart, say: Catalogue) -> Iterator[str]:
    if setup.features:
        yield say("check.features")
    for feature in setup.features:
        facts = [say(f"check.kind.{feature.kind}", count=feature.levels)]
        if feature.missing_share:
            facts.append(say("check.missing", share=feature.missing_share))
        if setup.model and not feature.is_model_input:
            facts.append(say("check.not_an_input"))
        yield "  " + say("check.feature", feature=feature.feature, facts=say.commas(facts))
