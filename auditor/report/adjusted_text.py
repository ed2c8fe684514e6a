"""Adjusted gaps in words: a price in its own units, and what the controls are called."""

import unicodedata
from collections.abc import Iterable

from auditor.report.index import ReportIndex
from auditor.schema.base import Interval
from auditor.schema.findings import Finding
from auditor.schema.regression import (
    BASIS_POINTS,
    AdjustedGap,
    AdjustedMeasure,
    AdjustedModel,
    ControlProxy,
)

MOST_NAMED = 3


def measure_of(finding: Finding) -> AdjustedMeasure:
    return "difference" if finding.measure else "denial_odds_ratio"


def gap_of(index: ReportIndex, finding: Finding) -> AdjustedGap | None:
    about = (finding.attribute, finding.group, measure_of(finding))
    return next(
        (g for g in index.data.adjusted if (g.attribute, g.group, g.measure) == about), None
    )


def model_of(index: ReportIndex, gap: AdjustedGap) -> AdjustedModel:
    about = (gap.attribute, gap.measure)
    return next(m for m in index.data.adjusted_models if (m.attribute, m.measure) == about)


def proxies_of(index: ReportIndex, gap: AdjustedGap) -> list[ControlProxy]:
    """The closest first."""
    about = (gap.attribute, gap.group, gap.measure)
    own = (p for p in index.data.control_proxies if (p.attribute, p.group, p.measure) == about)
    return sorted(own, key=lambda proxy: -proxy.auc)


def control_names(index: ReportIndex, controls: Iterable[str]) -> list[str]:
    names = {each.control: each.name for each in index.data.controls}
    return [names[control] for control in controls]


def controls_in_brief(index: ReportIndex, model: AdjustedModel) -> str:
    """By name if they are few."""
    names = [each.name for each in index.data.controls if each.control not in model.itself]
    if len(names) > MOST_NAMED:
        return index.say("adjusted.so_many_controls", count=len(names))
    return index.say.listed(names)


def price_name(index: ReportIndex, model: AdjustedModel) -> str:
    return index.name(model.column) if model.column else index.say("adjusted.models_score")


def is_lower_better(index: ReportIndex) -> bool:
    role, model = index.data.roles.score, index.data.model
    return role.better == "lower" if role else bool(model and model.direction < 0)


class Amounts:
    """Differences of a price: in basis points if it is a rate in per cent."""

    def __init__(self, index: ReportIndex) -> None:
        score, self._say = index.data.config.data.score, index.say
        self.unit = score.unit if score else None
        self.times = BASIS_POINTS if self.unit == "%" else 1

    @property
    def unit_name(self) -> str:
        if self.unit == "%":
            return self._say("adjusted.amount.basis_points_name")
        return self.unit or self._say("adjusted.amount.own_units")

    def figure(self, value: float | None, sign: str = "+") -> str:
        if value is None:
            return self._say.format("number", value)
        if self.unit == "%":
            return self._say.formats["decimal"](value * self.times, decimals=1, sign=sign)
        return self._say.formats["number"](round(value, 9), sign=sign)

    def span(self, interval: Interval | None) -> str:
        if interval is None:
            return ""
        low, high = map(self.figure, interval)
        return self._say("language.span", low=low, high=high)

    def size(self, value: float | None) -> str:
        """Without its sign, and with its unit."""
        figure, unit = self.figure(value and abs(value), "-"), self.unit
        if unit is None:
            return figure
        is_currency = len(unit) == 1 and unicodedata.category(unit) == "Sc"
        form = "basis_points" if unit == "%" else "currency" if is_currency else "default"
        return self._say(f"adjusted.amount.{form}", figure=figure, unit=unit)

    def more_or_less(self, value: float | None) -> str:
        side = "lower" if (value or 0) < 0 else "higher"
        return self._say(f"adjusted.amount.{side}", amount=self.size(value))


def thresholds_in_words(index: ReportIndex) -> str:
    """That of the odds ratio and that of a price, as far as each was used."""
    say, said = index.say, []
    for model in index.data.adjusted_models:
        if model.tolerance:
            limit, price = Amounts(index).size(model.tolerance), price_name(index, model)
            said.append(say("adjusted.price_threshold", limit=limit, price=price))
        elif model.measure == "denial_odds_ratio":
            said.append(say.format("exact", index.data.thresholds["adjusted_gap"]))
    return say.commas(dict.fromkeys(said))
