"""Less discriminatory alternatives: what was tried, and how it ended for each group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from auditor.plots.alternatives import LOOKS, SHAPES, frontier, look_of
from auditor.report import alternative_text as text
from auditor.report.index import ReportIndex
from auditor.report.page_one.key_findings import leads_first
from auditor.report.sections.alternative_tables import MEASURES, candidate_tables, saved_table
from auditor.report.sections.blocks import Figure, ShownTable, left_out, sentences
from auditor.schema.alternatives import (
    Alternative,
    AlternativeSearch,
    Search,
    Training,
)
from auditor.schema.report import ReportData
from auditor.wording import catalogue, printable

MOST_GROUPS = 4
MOST_GROUPS_IN_FULL = 12


@dataclass(frozen=True)
class AlternativesView:
    title: str
    reason: str | None = None
    """Why nothing was searched."""
    introduction: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    results: list[tuple[str, str]] = field(default_factory=list)
    """A group, and how the search ended for it."""
    price: str = ""
    tables: list[ShownTable] = field(default_factory=list)
    penalty: str = ""
    penalty_tables: list[ShownTable] = field(default_factory=list)
    saved: ShownTable | None = None
    notes: list[str] = field(default_factory=list)


def build(index: ReportIndex) -> AlternativesView | None:
    search, say = index.data.alternative_search, index.say
    if not search or not (search.searches or search.is_full):
        return None
    title = say("alternatives.stand_in_title" if index.data.stand_in else "alternatives.title")
    if search.reason:
        return AlternativesView(title, search.reason)
    most = MOST_GROUPS_IN_FULL if search.is_full else MOST_GROUPS
    shown = leads_first(index, search.searches)[:most]
    by_group = [options for ended in shown if (options := text.options_of(index, ended))]
    small = say.listed((group for _, group in search.too_small_to_check), 8)
    introduction = [_tried(index, search), _judged(index, search)]
    return AlternativesView(
        title,
        introduction=[sentences(paragraph) for paragraph in introduction],
        figures=_figures(index, search, by_group),
        results=[_result(index, search, ended) for ended in shown],
        price=_price(index, search),
        tables=candidate_tables(index, search, by_group, penalised=False),
        penalty=sentences(_about_the_penalty(index, search, by_group)),
        penalty_tables=candidate_tables(index, search, by_group, penalised=True),
        saved=saved_table(index),
        notes=[
            small and say("alternatives.too_small", groups=small),
            left_out(say, "alternatives.more_groups", len(search.searches) - len(shown)),
            left_out(say, "alternatives.untrained", len(search.untrained)),
            say("alternatives.saved.how") if any(a.model for a in index.data.alternatives) else "",
            say("alternatives.full_search") if search.training and not search.is_full else "",
        ],
    )


def in_the_terminal(data: ReportData) -> Iterator[str]:
    """How the search ended, as `auditor alternatives` prints it."""
    index, search = ReportIndex(data, catalogue()), data.alternative_search
    if search is None or search.reason:
        reason = index.say.reason(search.reason if search else "no_model")
        yield index.say("rulebook.not_searched", reason=reason)
        return
    if data.stand_in:
        yield index.say("page_one.another_way.stand_in")
    results = (". ".join(_result(index, search, ended)) for ended in search.searches)
    yield from map(printable, filter(None, [*results, _price(index, search)]))


def _tried(index: ReportIndex, search: AlternativeSearch) -> Iterator[str]:
    say, training = index.say, search.training
    if training is None:
        features = say.listed(map(index.name, search.features_tried), 6)
        key = f"alternatives.earlier.{'features' if features else 'thresholds'}"
        yield say(key, count=search.changes_tried, features=features)
    else:
        yield say("alternatives.tried", count=search.changes_tried)
        yield from _trained(index, search, training)
    key = "alternatives.cross_fitted" if training and training.folds else "alternatives.rows"
    yield say(key, choose=search.rows_to_choose, report=search.rows_to_report)
    if index.data.basis != "model":
        yield say("alternatives.own_decisions")
    if search.kept:
        yield say("alternatives.kept", features=say.listed(map(index.name, search.kept), 8))
    yield say("alternatives.blind" if training else "alternatives.one_threshold")
    if search.no_penalty in ("no_groups_in_training", "no_effect"):
        yield say(f"alternatives.no_penalty.{search.no_penalty}")


def _trained(index: ReportIndex, search: AlternativeSearch, training: Training) -> Iterator[str]:
    say = index.say
    learner = "stand_in" if index.data.stand_in else training.learner
    source = say(f"alternatives.source.{training.source}", rows=training.rows)
    yield say(f"alternatives.learner.{learner}", estimator=training.estimator, source=source)
    if training.sha256 and training.source == "audited_rows":
        yield say("alternatives.training_is_audited")
    if training.target == "decisions":
        yield say("alternatives.imitates")


def _judged(index: ReportIndex, search: AlternativeSearch) -> Iterator[str]:
    say, limits = index.say, search.limits
    if search.cost_measure == "agreement" and limits.agreement and not search.training:
        yield say("alternatives.earlier.low_cost", agreement=limits.agreement)
        return
    key = f"alternatives.low_cost.{search.cost_measure}"
    yield say(key, accuracy=limits.accuracy, auc=limits.auc)
    if search.training and search.cost_measure in ("outcome", "outcome_above_median"):
        yield say("alternatives.conditions", improvement=limits.improvement)


def _figures(
    index: ReportIndex, search: AlternativeSearch, by_group: Sequence[Sequence[Alternative]]
) -> list[Figure]:
    """For the groups that the penalty was set for, if there was one."""
    say, limit = index.say, index.data.thresholds["impact_ratio"]
    penalised = [own for own in by_group if (own[0].attribute, own[0].group) in search.penalised]
    drawn = penalised or by_group
    looks = {look_of(option) for own in drawn for option in own}
    marks = (
        say(
            "alternatives.chart.mark",
            shape=SHAPES[shape],
            meaning=say(f"alternatives.chart.{look}"),
        )
        for look, (_, shape) in reversed(LOOKS.items())
        if look in looks
    )
    how = [
        say("alternatives.chart.how", marks=say.commas(marks)),
        say("alternatives.chart.lowest") * (len(drawn) > 1),
        say("alternatives.chart.ring") * any(option.recommended for own in drawn for option in own),
    ]
    groups = say.listed(own[0].group for own in drawn)
    return [
        Figure(
            partial(frontier, drawn, measure, limit, index.style),
            say(f"alternatives.chart.title.{measure}", groups=groups),
            sentences(how) if place == 0 else "",
            shows=[own[0] for own in by_group] if place == 0 else (),
        )
        for place, measure in enumerate(MEASURES[search.cost_measure] if drawn else ())
    ]


def _result(index: ReportIndex, search: AlternativeSearch, ended: Search) -> tuple[str, str]:
    say, options = index.say, text.options_of(index, ended)
    who = say("alternatives.who", **vars(ended))
    if not options:
        return who, say("rulebook.not_searched", reason=say.reason(ended.reason))
    if ended.result == "none_found" and search.penalised and not search.limits.recommend_penalised:
        return who, say("alternatives.result.none_without_penalty")
    found = [text.phrase(index, o, len(o.features)) for o in options if o.recommended]
    return who, say(f"alternatives.result.{ended.result}", change=sentences(found))


def _price(index: ReportIndex, search: AlternativeSearch) -> str:
    prices = (text.price_sentence(index, search, ended) for ended in search.searches)
    return next(filter(None, prices), "")


def _about_the_penalty(
    index: ReportIndex, search: AlternativeSearch, by_group: Sequence[Sequence[Alternative]]
) -> Iterator[str]:
    say = index.say
    strongest = [own[-1] for own in by_group if own[-1].change == "penalty"]
    if not strongest:
        return
    yield say("alternatives.penalty.what", **text.describing(index, strongest[0]))
    for option in (option for option in strongest if option.leans_on):
        shares = (
            say("alternatives.penalty.share", feature=index.name(feature), share=share)
            for feature, share in option.leans_on.items()
        )
        yield say("alternatives.penalty.leans_on", group=option.group, shares=shares)
    may = "allowed" if search.limits.recommend_penalised else "barred"
    yield say(f"alternatives.penalty.{may}")
