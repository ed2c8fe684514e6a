"""What page one says of the search for a less discriminatory alternative.

The rest of page one calls `another_way` and reads the fields of its result, nothing else.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from auditor.report import alternative_text as text
from auditor.report.finding_order import is_outcome
from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.report.page_one.key_findings import KeyFinding
from auditor.schema.alternatives import Alternative, AlternativeSearch, Search
from auditor.wording import Beside

KEY = "page_one.another_way"


@dataclass(frozen=True)
class AnotherWay:
    sentences: list[str] = field(default_factory=list)
    """In people and shares."""
    small_print: list[str] = field(default_factory=list)
    next_step: str | None = None
    """Only for a change that was carried out, chosen on some rows and confirmed on others."""


def another_way(index: ReportIndex, key: KeyFinding) -> AnotherWay:
    search, lead, say = index.data.alternative_search, key.lead, index.say
    searches = search.searches if search else []
    ended = next(
        (s for s in searches if (s.attribute, s.group) == (lead.attribute, lead.group)), None
    )
    if search is None or ended is None or lead.segment or key.is_outside or not is_outcome(lead):
        return AnotherWay()
    options = text.options_of(index, ended)
    if not options:
        return AnotherWay()
    limit, quoted = index.data.thresholds["impact_ratio"], _to_quote(options)
    said, small_print = list(_outcome(index, search, ended, options)), []
    if quoted:
        figures = _figures(index, quoted, options)
        small_print.append(_in_figures(index, search, quoted, figures))
        reservations = list(_reservations(index, search, quoted, figures))
        if search.training and not quoted.chosen:
            small_print += reservations
        else:
            said += [say(f"{KEY}.gain", **figures), *reservations]
        (said if quoted.recommended else small_print).append(_plain(index, search, quoted, options))
    is_closed = quoted and quoted.recommended and quoted.impact_ratio >= limit
    if not is_closed and (price := text.price_sentence(index, search, ended)):
        said.append(price)
    if search.training:
        small_print += [_searched(index, search), _learner(index, search)]
    if quoted and index.data.basis != "model" and not index.data.stand_in:
        small_print.append(say(f"{KEY}.own_decisions"))
    step = None
    if quoted and quoted.recommended and not index.data.stand_in:
        rows = search.training and say(f"{KEY}.rows.{search.training.source}")
        change = text.describing(index, quoted, 4)
        step = say(f"{KEY}.next.{text.case_of(quoted)}", rows=rows, **change)
    return AnotherWay(list(filter(None, said)), list(filter(None, small_print)), step)


def _to_quote(options: Sequence[Alternative]) -> Alternative | None:
    """The change that was chosen, or else the one that came nearest."""
    chosen = [option for option in options if option.recommended or option.chosen]
    nearest = [option for option in options if option.nearest_miss]
    return next(iter(chosen or nearest or [o for o in options if o.narrows_most]), None)


def _outcome(
    index: ReportIndex, search: AlternativeSearch, ended: Search, options: Sequence[Alternative]
) -> Iterator[str]:
    say = index.say
    if ended.result == "cost_unknown":
        yield say(
            f"{KEY}.cost_unknown.{search.cost_measure}", **own_words(index.data, say).arguments
        )
    elif ended.result != "found" and not any(option.chosen for option in options):
        is_barred = any(option.objections == ["penalty_not_allowed"] for option in options)
        case = (
            "borderline" if ended.result == "borderline" else "barred" if is_barred else "default"
        )
        yield say(f"{KEY}.none_found.{case}", group=ended.group)


def _figures(
    index: ReportIndex, option: Alternative, options: Sequence[Alternative]
) -> dict[str, object]:
    say, limit = index.say, index.data.thresholds["impact_ratio"]
    current, yardstick = (text.numbered(options, n) for n in (None, option.compared_with))
    return {
        **own_words(index.data, say).arguments,
        "change": text.phrase(index, option),
        "yardstick": say.variant(
            f"{KEY}.yardstick.{'today' if yardstick is current else 'baseline'}",
            audit_cases(index),
            ratio=yardstick.impact_ratio,
        ),
        "group": option.group,
        "reference": option.reference,
        "rate": option.group_selection_rate,
        "reference_rate": option.reference_selection_rate,
        "agreement": option.agreement,
        "before": Beside(current.impact_ratio, limit),
        "after": Beside(option.impact_ratio, limit),
        "interval": option.impact_ratio_interval,
        "auc_before": yardstick.auc,
        "auc_after": option.auc,
        "accuracy_before": yardstick.accuracy,
        "accuracy_after": option.accuracy,
    }


def _reservations(
    index: ReportIndex, search: AlternativeSearch, option: Alternative, figures: dict[str, object]
) -> Iterator[str]:
    say = index.say
    stated = [code for code in option.objections if code not in ("cost_unknown", "hurts_others")]
    if against := list(text.objections(index, option, search, stated))[:1]:
        yield say(f"{KEY}.not_recommended", reason=against[0])
    elif option.recommended and option.impact_ratio < index.data.thresholds["impact_ratio"]:
        yield say(f"{KEY}.still_under", group=option.group)
    if hurt := say.listed((harm.group for harm in option.hurts), 2):
        yield say(f"{KEY}.hurts", change=figures["change"], groups=hurt)
    if option.change == "penalty" and option.leans_on:
        features = say.listed(map(index.name, option.leans_on), 2)
        yield say(f"{KEY}.leans_on", features=features, group=option.group)


def _in_figures(
    index: ReportIndex, search: AlternativeSearch, option: Alternative, figures: dict[str, object]
) -> str:
    if option.change == "neutralise":
        return index.say(f"{KEY}.small_print.not_retrained{'_auc' * bool(option.auc)}", **figures)
    if option.auc is None or search.cost_measure == "approved_only":
        case = "default"
    else:
        case = "auc" if option.accuracy is None else "accuracy"
    return index.say(f"{KEY}.small_print.{case}", **figures)


def _plain(
    index: ReportIndex,
    search: AlternativeSearch,
    option: Alternative,
    options: Sequence[Alternative],
) -> str:
    """So that a change is not credited with what retraining alone brings."""
    if search.training is None or option.change == "threshold":
        return ""
    baseline = text.numbered(options, search.training.baseline)
    is_told = baseline.candidate in (option.candidate, option.compared_with)
    if is_told or baseline.improvement < search.limits.improvement:
        return ""
    return index.say(f"{KEY}.retraining_alone", **_figures(index, baseline, options))


def _searched(index: ReportIndex, search: AlternativeSearch) -> str:
    records = index.data.alternatives
    kinds = {
        "threshold": any(each.change == "threshold" for each in records),
        "dropped": bool(search.features_tried),
        "simpler": any(each.settings for each in records),
        "penalty": bool(search.penalised),
    }
    said = [index.say(f"{KEY}.kinds.{kind}") for kind, was_tried in kinds.items() if was_tried]
    return index.say(
        f"{KEY}.searched.{'full' if search.is_full else 'quick'}",
        count=search.changes_tried,
        kinds=said or [index.say(f"{KEY}.kinds.retrained")],
    )


def _learner(index: ReportIndex, search: AlternativeSearch) -> str:
    if index.data.stand_in:
        return index.say(f"{KEY}.stand_in")
    is_reference = search.training and search.training.learner == "reference"
    return index.say(f"{KEY}.reference_learner") if is_reference else ""
