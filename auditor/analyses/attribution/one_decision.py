"""One decision and its principal reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from auditor.analyses.attribution.permutation_shap import Ends, calls_per_pair, sampled_shap
from auditor.analyses.row_sampling import draw_background
from auditor.arrays import Floats, generator
from auditor.data.features import Feature, label_of
from auditor.models.base import Predictor
from auditor.stats.basic import Z

MOST_REASONS = 4
WALKS = 2_048
FEWEST_WALKS = 16
# A contribution this small beside the largest is rounding, not a reason.
NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Contribution:
    feature: str
    value: str | float | None
    """The person's own value; None if missing."""
    contribution: float
    """Positive is favourable."""
    standard_error: float
    """Zero for an exact method."""


@dataclass(frozen=True)
class RowExplanation:
    score: float
    """As the model gives it."""
    decision: bool | None
    method: str
    units: str
    baseline: float
    output: float
    """The baseline plus all contributions. It is negated where a lower score is better."""
    contributions: list[Contribution]
    """One for each input of the model, largest in size first."""
    reasons: list[Contribution]
    """The largest that push the way the decision went, or either way if there is no decision."""


def explain_row(
    predictor: Predictor,
    features: Sequence[Feature],
    row: Floats,
    background: Floats,
    seed: int,
    budget: int,
) -> RowExplanation:
    """`background` is a uniform sample of everyone; a few thousand rows are plenty."""
    rng = generator(seed, "one decision")
    x = row.reshape(1, -1)
    prediction = predictor.predict(x)
    attribution = predictor.exact_shap(x, background)
    error = np.zeros(len(features))
    if attribution is None:
        background = draw_background(background, predictor.predict(background).score, rng)
        walks = int(np.clip(budget // calls_per_pair(len(predictor.columns)), FEWEST_WALKS, WALKS))
        person = Ends(x, prediction.score)
        attribution, error = sampled_shap(predictor, person, background, walks, rng)
    values = attribution.values[0]
    contributions = [
        Contribution(
            features[j].name, _shown(features[j], x[0, j]), *map(float, (values[j], error[j]))
        )
        for j in sorted(predictor.columns.tolist(), key=lambda j: -abs(values[j]))
    ]
    decision = None if prediction.decision is None else bool(prediction.decision[0])
    reasons = [
        part
        for part in contributions
        if abs(part.contribution) > max(Z * part.standard_error, NEGLIGIBLE * np.abs(values).max())
        and decision in (None, part.contribution > 0)
    ]
    return RowExplanation(
        score=float(prediction.score[0]),
        decision=decision,
        method=attribution.method,
        units=attribution.units,
        baseline=attribution.baseline,
        output=float(attribution.baseline + values.sum()),
        contributions=contributions,
        reasons=reasons[:MOST_REASONS],
    )


def _shown(feature: Feature, code: float) -> str | float | None:
    if np.isnan(code):
        return None
    return (
        float(code) if feature.levels is None and not feature.is_date else label_of(feature, code)
    )
