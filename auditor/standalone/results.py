"""What the five functions return: the audit's own records, as a table, a chart and findings."""

import base64
import html
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

import numpy as np
import pandas as pd

from auditor.analyses.context import Context, Part, Result
from auditor.errors import InputError, suggest
from auditor.labels import CROSS
from auditor.pipeline.run import findings_of
from auditor.plots.style import ChartStyle, group_styles
from auditor.schema.attribution import ShapPart
from auditor.schema.base import as_stored, plain
from auditor.schema.effects import EffectPlots, EffectsPart
from auditor.schema.findings import Finding, finding_id
from auditor.schema.information_value import IvPart
from auditor.schema.outcomes import OutcomesPart
from auditor.schema.proxies import ProxiesPart, Proxy
from auditor.wording import catalogue

if TYPE_CHECKING:
    from auditor.plots.figure import Chart
    from auditor.plots.matplotlib_figure import StyledFigure

MOST_CHARTS_SHOWN = 6
MOST_ROWS_CHARTED = 30
# Checks that the arguments did not ask for. An audit lists them as not assessed.
_NOT_ASKED = ("no_outcome", "no_score")


class AnalysisResult(ABC, Generic[Part]):
    def __init__(self, result: Result[Part], context: Context) -> None:
        self.data = as_stored(result.part)
        """The typed records, under the names that report.json gives them."""
        self._thresholds = context.thresholds
        self._groups = {a.name: a.groups for a in context.roles.single_attributes}
        found = findings_of([result], context)
        self._findings = [as_stored(f) for f in found if f.reason not in _NOT_ASKED]

    @property
    def findings(self) -> list[dict[str, Any]]:
        """Every judgement, worst first, as in `Report.findings`."""
        return plain(self._findings)

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """In long form. An interval is two columns, `..._low` and `..._high`."""

    def plot(self, subject: str | None = None) -> "StyledFigure":
        """The report's chart, as a matplotlib Figure, of one attribute or feature or the first."""
        from auditor.plots.matplotlib_figure import to_matplotlib

        if not self._subjects:
            reasons = dict.fromkeys(f.reason for f in self._findings if f.reason)
            raise InputError(" ".join(["Nothing can be drawn.", *map(catalogue().reason, reasons)]))
        if subject is not None and subject not in self._subjects:
            choices = suggest(subject, filter(None, self._subjects))
            raise InputError(f"There is no chart of {subject!r}. {choices}")
        return to_matplotlib(self._chart(self._subjects[0] if subject is None else subject))

    @property
    @abstractmethod
    def _subjects(self) -> Sequence[str]:
        """What there is a chart of. An empty name is the chart of everything."""

    @abstractmethod
    def _chart(self, subject: str) -> "Chart": ...

    def _charts_shown(self) -> Sequence[str]:
        return self._subjects[:MOST_CHARTS_SHOWN]

    @cached_property
    def _style(self) -> ChartStyle:
        """Colours are few, so they go to the groups of the worst findings first."""
        groups = {
            attribute: list(dict.fromkeys([*_groups_in(self._findings, attribute), *names]))
            for attribute, names in self._groups.items()
        }
        return ChartStyle(catalogue(), groups=group_styles(groups))

    def __repr__(self) -> str:
        raised = sum(finding.is_raised for finding in self._findings)
        return f"<{type(self).__name__}: {raised} of {len(self._findings)} findings raised>"

    def _repr_html_(self) -> str:
        pictures = (
            f'<img alt="{html.escape(subject)}" width="{chart.get_figwidth() * 108:.0f}" '
            f'src="data:image/png;base64,{base64.b64encode(chart._repr_png_()).decode()}">'
            for subject in self._charts_shown()
            for chart in [self.plot(subject)]
        )
        table = self.to_frame().to_html(max_rows=20, index=False, na_rep="")
        return f"<p>{html.escape(repr(self))}</p>{''.join(pictures)}{table}"

    def _frame(self, records: Iterable[Any], check: str) -> pd.DataFrame:
        """Each record's single values, with the status of the finding that is about the same."""
        status = {f.id: f.status for f in self._findings}
        return pd.DataFrame(
            _single_values(r) | {"status": status.get(self._finding_id(r, check))} for r in records
        )

    def _finding_id(self, record: Any, check: str) -> str:
        about = (getattr(record, key, None) for key in ("attribute", "group", "feature"))
        return finding_id(check, *about)


class InformationValue(AnalysisResult[IvPart]):
    """`plot()` ranks the features; `plot(feature)` draws one's weights of evidence."""

    def __init__(self, result: Result[IvPart], context: Context) -> None:
        super().__init__(result, context)
        self._labels = {f.name for f in context.roles.features if f.levels is not None}

    def to_frame(self) -> pd.DataFrame:
        return self._frame(self.data.iv, "suspicious_iv")

    def bins(self) -> pd.DataFrame:
        """Every feature's bins, with their counts and weights of evidence."""
        return pd.DataFrame(
            {"feature": iv.feature, **vars(b)} for iv in self.data.iv for b in iv.bins
        )

    @property
    def _subjects(self) -> Sequence[str]:
        return ["", *(iv.feature for iv in self.data.iv)] if self.data.iv else []

    def _charts_shown(self) -> Sequence[str]:
        return self._subjects[:1]

    def _chart(self, subject: str) -> "Chart":
        from auditor.plots.information_value import bins_to_chart, iv_ranking, weights_of_evidence

        if not subject:
            limit = self._thresholds["suspicious_iv"]
            return iv_ranking(self.data.iv[:MOST_ROWS_CHARTED], limit, self._style)
        [iv] = [iv for iv in self.data.iv if iv.feature == subject]
        return weights_of_evidence(bins_to_chart(iv, subject in self._labels), self._style)


class ShapByGroup(AnalysisResult[ShapPart]):
    def to_frame(self) -> pd.DataFrame:
        return self._frame(self.data.shap.by_group if self.data.shap else (), "shap_gap")

    @property
    def _subjects(self) -> Sequence[str]:
        return _attributes(self.data.shap.outputs if self.data.shap else ())

    def _chart(self, subject: str) -> "Chart":
        from auditor.plots.attribution import shap_by_group

        assert self.data.shap
        return shap_by_group(self.data.shap, self._findings, subject, self._style)


class Proxies(AnalysisResult[ProxiesPart]):
    def to_frame(self) -> pd.DataFrame:
        frame = self._frame(self.data.proxies, "proxy")
        named = [
            None if p.kind in ("together", "remainder") else _feature(p) for p in self.data.proxies
        ]
        frame.insert(min(4, frame.shape[1]), "feature", named)
        return frame

    def _finding_id(self, record: Proxy, check: str) -> str:
        feature = None if record.kind == "together" else _feature(record)
        measure = None if record.kind == "single" else record.kind
        return finding_id(check, record.attribute, record.group, feature, measure)

    @property
    def _subjects(self) -> Sequence[str]:
        return _attributes(self.data.proxies)

    def _chart(self, subject: str) -> "Chart":
        from auditor.plots.proxies import proxy_strengths

        limit = self._thresholds["proxy"]
        return proxy_strengths(self.data.proxies, self._findings, subject, limit, self._style)


class PartialDependence(AnalysisResult[EffectsPart]):
    def __init__(self, result: Result[EffectsPart], context: Context) -> None:
        super().__init__(result, context)
        assert isinstance(result.plots, EffectPlots) and context.scan.predictor
        self._plots = {plot.feature: plot for plot in result.plots.effects}
        self._units = context.scan.predictor.description.units

    def to_frame(self) -> pd.DataFrame:
        """A row for each feature and grid value; `believe` says which curve can be trusted."""
        curves = [
            pd.DataFrame(
                {"feature": effect.feature, "grid": effect.grid}
                | {k: v for k, v in vars(effect).items() if isinstance(v, np.ndarray)}
                | {"believe": effect.believe}
            )
            for effect in self.data.pdp
        ]
        return pd.concat(curves, ignore_index=True) if curves else pd.DataFrame()

    @property
    def _subjects(self) -> Sequence[str]:
        return [effect.feature for effect in self.data.pdp]

    def _chart(self, subject: str) -> "Chart":
        from auditor.plots.effects import partial_dependence

        [effect] = [effect for effect in self.data.pdp if effect.feature == subject]
        return partial_dependence(effect, self._plots[subject], self._units, self._style)


class OutcomesByGroup(AnalysisResult[OutcomesPart]):
    def to_frame(self) -> pd.DataFrame:
        """Measures that apply to no group are left out; `status` is the impact ratio's."""
        return self._frame(self.data.groups, "impact_ratio").dropna(axis=1, how="all")

    @property
    def _subjects(self) -> Sequence[str]:
        return _attributes(self.data.groups)

    def _chart(self, subject: str) -> "Chart":
        from auditor.plots.outcomes import impact_ratios

        groups = [group for group in self.data.groups if group.attribute == subject]
        return impact_ratios(groups, self._findings, self._thresholds["impact_ratio"], self._style)


def _single_values(record: Any) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for name in (each.name for each in fields(record)):
        value = getattr(record, name)
        if name.endswith("interval"):
            stem = name.removesuffix("interval")
            row[f"{stem}low"], row[f"{stem}high"] = value or (np.nan, np.nan)
        elif not isinstance(value, list | tuple | dict):
            row[name] = value
    return row


def _feature(proxy: Proxy) -> str:
    return CROSS.join(sorted(proxy.features))


def _attributes(records: Iterable[Any]) -> list[str]:
    return list(dict.fromkeys(record.attribute for record in records))


def _groups_in(findings: Iterable[Finding], attribute: str) -> list[str]:
    about = (finding for finding in findings if finding.attribute == attribute)
    return [name for finding in about for name in (finding.reference, finding.group) if name]
