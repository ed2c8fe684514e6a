"""All that is known of each feature, in one row."""

from dataclasses import dataclass

from auditor.plots.ranking import worst_by_feature
from auditor.report.index import ReportIndex
from auditor.schema.attribution import Gap, ShapImportance
from auditor.schema.effects import Effect, PermutationImportance
from auditor.schema.findings import Finding
from auditor.schema.information_value import FeatureIv

# A part this small beside the gap's largest is floating-point rounding.
NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class FeatureRow:
    feature: str
    gap: Gap | None
    """The raised gap of which it carries most."""
    iv: FeatureIv | None
    importance: ShapImportance | None
    shap_gap: Finding | None
    proxy: Finding | None
    """The worst `shap_gap` and `proxy` findings."""
    effect: Effect | None
    correlation: Finding | None
    crossing: Finding | None
    permutation: PermutationImportance | None

    @property
    def part_of_gap(self) -> float:
        if self.gap is None:
            return 0
        part, largest = self.gap.by_feature[self.feature], next(iter(self.gap.by_feature.values()))
        return 0 if abs(part) < NEGLIGIBLE * abs(largest) else part

    @property
    def is_warned(self) -> bool:
        return self.correlation is not None and self.correlation.is_raised

    @property
    def crosses(self) -> bool:
        return self.crossing is not None and self.crossing.is_raised

    @property
    def divided_attribute(self) -> str | None:
        """The attribute whose groups it is shown to set apart."""
        return next((f.attribute for f in (self.proxy, self.shap_gap) if f and f.is_raised), None)


def feature_rows(index: ReportIndex) -> list[FeatureRow]:
    """Ordered by the part of a raised gap, then by how much the feature moves the model."""
    data = index.data
    raised = [gap for gap in data.gaps if gap.raised]
    # An intersection's gap is larger and less sure, and would hide those that page one tells of.
    singles = {summary.attribute for summary in index.singles}
    raised = [gap for gap in raised if gap.attribute in singles] or raised
    ivs = {iv.feature: iv for iv in data.iv}
    importances = {each.feature: each for each in (data.shap.importance if data.shap else [])}
    shap_gaps = worst_by_feature(index.findings("shap_gap"))
    proxies = worst_by_feature(f for f in index.findings("proxy") if f.measure is None)
    effects = {effect.feature: effect for effect in data.pdp}
    correlations = {finding.feature: finding for finding in index.findings("pdp_correlation")}
    crossings = {finding.feature: finding for finding in index.findings("ice_crossing")}
    permutations = {each.feature: each for each in data.importance}

    def row_of(feature: str) -> FeatureRow:
        carried = (gap for gap in raised if feature in gap.by_feature)
        return FeatureRow(
            feature,
            gap=max(carried, key=lambda gap: abs(gap.by_feature[feature]), default=None),
            iv=ivs.get(feature),
            importance=importances.get(feature),
            shap_gap=shap_gaps.get(feature),
            proxy=proxies.get(feature),
            effect=effects.get(feature),
            correlation=correlations.get(feature),
            crossing=crossings.get(feature),
            permutation=permutations.get(feature),
        )

    return sorted(
        (row_of(feature.feature) for feature in data.features),
        key=lambda row: (
            -abs(row.part_of_gap),
            -row.importance.mean_abs if row.importance else 0,
            -row.iv.iv if row.iv else 0,
        ),
    )
