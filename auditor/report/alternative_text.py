"""How a candidate is named, and what is said of its fate, on page one and in its section."""

from collections.abc import Iterator, Sequence

from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.schema.alternatives import Alternative, AlternativeSearch, Search
from auditor.wording import Beside

# The reasons that say most come first.
OBJECTIONS = (
    "too_little_gain",
    "costs_accuracy",
    "costs_auc",
    "weaker_than_today",
    "adds_nothing",
    "falls_short",
    "hurts_others",
    "moves_the_rate",
    "gain_may_be_chance",
    "cost_unknown",
    "penalty_not_allowed",
)


def options_of(index: ReportIndex, ended: Search) -> list[Alternative]:
    who = (ended.attribute, ended.group)
    return [each for each in index.data.alternatives if (each.attribute, each.group) == who]


def numbered(options: Sequence[Alternative], number: int | None) -> Alternative:
    """Today's model where there is no number, as in an earlier report."""
    if number is None:
        return next(each for each in options if each.change == "current")
    return next(each for each in options if each.candidate == number)


def case_of(option: Alternative) -> str:
    """The name of the variant of a sentence that describes it."""
    if option.change != "retrain":
        return option.change
    if option.settings:
        return "simpler_without" if option.features else "simpler"
    return "without" if option.features else "unchanged"


def describing(index: ReportIndex, option: Alternative, most: int = 3) -> dict[str, object]:
    """The arguments of such a sentence."""
    say, search = index.say, index.data.alternative_search
    settings = option.settings.items()
    attributes = dict.fromkeys(attribute for attribute, _ in search.penalised) if search else ()
    return {
        "features": say.listed(map(index.name, option.features), most),
        "threshold": option.threshold,
        "settings": say.listed(say("alternatives.setting", name=k, value=v) for k, v in settings),
        "attributes": say.listed(attributes),
        "goal": option.goal,
    }


def phrase(index: ReportIndex, option: Alternative, most: int = 3) -> str:
    """Such as `the model retrained without income`. It says which learner that was."""
    search, cases = index.data.alternative_search, list(audit_cases(index))
    if search and search.training and option.change != "threshold":
        cases.append(search.training.learner)
    model = index.say.variant("alternatives.model", cases)
    key = f"alternatives.phrase.{case_of(option)}"
    return index.say(key, model=model, **describing(index, option, most))


def objections(
    index: ReportIndex, option: Alternative, search: AlternativeSearch, codes: Sequence[str]
) -> Iterator[str]:
    """Clauses, with the figures of the reporting rows."""
    limits = search.limits
    for code in (code for code in OBJECTIONS if code in codes):
        yield index.say(
            f"alternatives.objection.{code}",
            improvement=limits.improvement,
            lost_accuracy=Beside(-(option.accuracy_change or 0), limits.accuracy),
            accuracy=limits.accuracy,
            lost_auc=Beside(-(option.auc_change or 0), limits.auc),
            auc=limits.auc,
            move=limits.selection_rate,
            groups=index.say.listed((h.group for h in option.hurts if h.under_threshold), 2),
        )


def price_sentence(index: ReportIndex, search: AlternativeSearch, ended: Search) -> str | None:
    """What the penalised curve says that the threshold would cost."""
    price, limit = search.price, index.data.thresholds["impact_ratio"]
    if price is None or (ended.attribute, ended.group) not in search.penalised:
        return None
    if price.ratio < limit:
        case = "out_of_reach"
    elif search.cost_measure in ("agreement", "approved_only"):
        case = "agreement"
    else:
        lost = price.auc if price.accuracy is None else price.accuracy
        case = (
            "nothing" if (lost or 0) < 0.0005 else "auc" if price.accuracy is None else "accuracy"
        )
    return index.say(
        f"alternatives.price.{case}",
        groups=index.say.listed((group for _, group in search.penalised), 3),
        attributes=index.say.listed(dict.fromkeys(attribute for attribute, _ in search.penalised)),
        ratio=Beside(price.ratio, limit),
        limit=limit,
        accuracy=price.accuracy,
        auc=price.auc,
        changed=1 - price.agreement,
    )
