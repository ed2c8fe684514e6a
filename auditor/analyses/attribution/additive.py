"""A linear model's answers for mixed rows, without calling it.

Switching one feature of a row costs a model all the features, but an additive one a single term.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from auditor.analyses.inputs import ModelData
from auditor.arrays import Floats, generator
from auditor.models.base import Prediction, Predictor, differ

ROWS_TO_CHECK = 500
BACKGROUND_ROWS = 50
# A sum of terms may miss a threshold that the score is on, by this much of the scores' range.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Additive:
    """For any rows, `prediction(terms(x).sum(axis=1))` is the model's own prediction."""

    predictor: Predictor
    background: Floats
    baseline: float
    is_log_odds: bool
    leeway: float

    def terms(self, x: Floats) -> Floats | None:
        """Rows by features, each from its own feature's value. None if they do not add up."""
        found = self.predictor.exact_shap(x, self.background)
        return found.values if found else None

    def prediction(self, sums: Floats) -> Prediction:
        """`sums` may have any shape."""
        about, total = self.predictor.description, self.baseline + sums
        favourable = expit(total) if self.is_log_odds else total
        if about.threshold is None:
            return Prediction(about.direction * favourable, None)
        decision = favourable >= about.direction * about.threshold - self.leeway
        return Prediction(about.direction * favourable, decision)


def additive_form(data: ModelData) -> Additive | None:
    """None unless the model is linear, and the form gives its answers on real and mixed rows."""
    x = data.x[data.everyone[:ROWS_TO_CHECK]]
    background = x[:BACKGROUND_ROWS]
    found = data.predictor.exact_shap(x[:2], background) if len(x) > 1 else None
    if found is None or found.method != "linear":
        return None
    leeway = ROUNDING * float(np.ptp(data.prediction.score))
    form = Additive(data.predictor, background, found.baseline, found.units == "log-odds", leeway)
    if (terms := form.terms(x)) is None:
        return None
    donors = generator(data.seed, "additive").integers(len(x), size=x.shape)
    tried, summed = (np.vstack([m, np.take_along_axis(m, donors, 0)]) for m in (x, terms))
    real, ours = data.predictor.predict(tried), form.prediction(summed.sum(axis=1))
    same_kind = (real.decision is None) == (ours.decision is None)
    return form if same_kind and not differ(real, ours).any() else None
