"""Limits that change how the conclusion should be read. Each function gives its sentences."""

from collections.abc import Iterator

from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.wording import Beside

NEARLY_PERFECT_AUC = 0.99
UNSEEN_SHARE_WORTH_SAYING = 0.01
MOST_NOTES = 2
MOST_NAMED = 2
PUBLIC_SUMMARY_NEEDS = ("name", "in_use_since", "data_source")


def _stand_in(index: ReportIndex) -> Iterator[str]:
    if stand_in := index.data.stand_in:
        value = Beside(stand_in.fidelity, stand_in.lowest_fidelity)
        fidelity = index.say(f"page_one.cautions.fidelity.{stand_in.measure}", value=value)
        cases = {stand_in.fitted_to} | audit_cases(index) & {"no_model"}
        yield index.say.variant("page_one.cautions.stand_in", cases, fidelity=fidelity)


def _suspect_scores(index: ReportIndex) -> Iterator[str]:
    overall = index.data.overall
    if overall.fit_suggests_training:
        yield index.say("page_one.cautions.fits_as_if_trained")
    elif (overall.auc or 0) > NEARLY_PERFECT_AUC:
        yield index.say("page_one.cautions.nearly_perfect", auc=Beside(overall.auc, 1))
    elif overall.auc_interval and overall.auc_interval[1] < 0.5:
        yield index.say("page_one.cautions.worse_than_chance", auc=overall.auc)


def _notes(index: ReportIndex) -> Iterator[str]:
    unseen = (note for note in index.data.notes if note.kind == "unseen_levels")
    common = [note for note in unseen if note.details["share"] >= UNSEEN_SHARE_WORTH_SAYING]
    yield from map(index.say.note, common[:MOST_NOTES])


def _model_checks(index: ReportIndex) -> Iterator[str]:
    if checks := index.data.model_checks:
        if checks.idle_inputs:
            features = map(index.name, checks.idle_inputs)
            yield index.say("page_one.cautions.idle_inputs", features=features)
        if checks.draws_lots:
            yield index.say("page_one.cautions.draws_lots")


def _unsure_groups(index: ReportIndex) -> Iterator[str]:
    for summary in index.singles:
        attribute = summary.attribute
        if swayed := index.swayed_by_unknowns(attribute):
            about = {"attribute": attribute, "groups": index.say.listed(swayed, MOST_NAMED)}
            yield index.say("page_one.cautions.unknown_matter", count=summary.unknown, **about)
        if summary.is_inferred:
            yield index.say("page_one.cautions.inferred", attribute=attribute)


def _blank_scores(index: ReportIndex) -> Iterator[str]:
    lacking = (f for f in index.findings("score_gap") if f.details.get("scores_lacking"))
    if found := next(lacking, None):
        yield index.say(
            "page_one.cautions.blank_scores", group=found.group, reference=found.reference
        )


def _small_groups(index: ReportIndex) -> Iterator[str]:
    data, fewest = index.data, FEWEST_PEOPLE_NAMED
    if count := data.overall.left_out:
        yield index.say("page_one.cautions.in_no_result", count=count, fewest=fewest)
    if rounded := dict.fromkeys(
        row.attribute for row in data.groups if row.disclosure == "rounded"
    ):
        yield index.say("page_one.cautions.rounded", attributes=rounded, fewest=fewest)
    if any(row.disclosure == "rate_required" for row in data.groups):
        yield index.say("page_one.cautions.rate_required", fewest=fewest)


def _lopsided_outcomes(index: ReportIndex) -> Iterator[str]:
    overall = index.data.overall
    if overall.outcomes_are_lopsided:
        yield index.say(
            "page_one.cautions.lopsided",
            selected=own_words(index.data, index.say).selected,
            selected_share=overall.outcome_known_if_selected,
            rest=overall.outcome_known_if_refused,
        )


def _public_summary(index: ReportIndex) -> Iterator[str]:
    data = index.data
    chosen = data.config.report.sections
    is_shown = "public_summary" in data.profile.required_tables and (
        chosen is None or "public_summary" in chosen
    )
    unstated = [key for key in PUBLIC_SUMMARY_NEEDS if not getattr(data.config.about, key)]
    if data.groups and is_shown and unstated:
        yield index.say("page_one.cautions.summary_incomplete", keys=unstated)


_CAUTIONS = (
    _stand_in,
    _suspect_scores,
    _notes,
    _model_checks,
    _unsure_groups,
    _blank_scores,
    _small_groups,
    _lopsided_outcomes,
    _public_summary,
)


def cautions(index: ReportIndex) -> list[str]:
    return [sentence for caution in _CAUTIONS for sentence in caution(index)]
