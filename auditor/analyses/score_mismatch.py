"""Is this the model that produced the recorded scores?"""

import math
from dataclasses import dataclass, replace

import numpy as np

from auditor.analyses.context import Context, Result
from auditor.analyses.regression.targets import score_is_a_price
from auditor.arrays import Bools, Floats
from auditor.models import idle_inputs
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.model import Description
from auditor.schema.model_checks import ModelChecks, ModelChecksPart
from auditor.stats.two_groups import rate_interval, share_error

MOST_DECIMALS = 6
# Models compute in single precision, and not to the same last digit on every machine.
ARITHMETIC = 1e-5
PROBABILITY_SCALES = (1, 100, 1000)


@dataclass(frozen=True)
class Match:
    """The recorded score as `offset + scale × the model's`, in the form that fits best."""

    offset: float
    scale: float
    rounding: float
    direction: int
    rows: int
    missed: int

    def on_models_scale(self, threshold: float) -> float:
        """The worst score of the model's that is recorded as the threshold or better."""
        oriented, step = self.direction * threshold, 2 * self.rounding
        recordable = math.ceil(round(oriented / step, 6)) * step if step else oriented
        return (self.direction * (recordable - self.rounding) - self.offset) / self.scale

    def agreement(self, recorded: Floats, scores: Floats) -> Floats:
        """1 where the two agree, 0 where not, and NaN where no score is recorded."""
        misses = _misses(recorded, self.offset + self.scale * scores, self.rounding)
        return np.where(np.isnan(recorded), np.nan, ~misses)


def run(context: Context) -> Result[ModelChecksPart]:
    scan, score = context.scan, context.roles.score
    if not (scan.predictor and scan.prediction):
        return Result(ModelChecksPart())
    everyone = scan.sample.everyone
    idle = idle_inputs.find(scan.predictor, scan.sample.x, context.config.seed)
    names = [context.roles.features[column].name for column in idle]
    checks = ModelChecks("not_recorded", 0, names, scan.predictor.model.draws_lots)
    if not score:
        return Result(ModelChecksPart(model_checks=checks))
    finding = judge(
        score.values(scan.sample.role_columns)[everyone],
        score.direction,
        scan.prediction.score[everyone],
        scan.predictor.description,
        context.thresholds["score_mismatch"],
    )
    # A model that approves loans was never meant to give their price.
    is_of_decisions = context.roles.decision and scan.predictor.description.units == "probability"
    if finding.is_raised and is_of_decisions and score_is_a_price(context):
        return Result(ModelChecksPart(model_checks=checks))
    if finding.status != "not_assessed":
        checks = replace(
            checks,
            scores="confirmed" if finding.status == "within" else "contradicted",
            rows_compared=finding.details["rows"],
        )
    return Result(ModelChecksPart(model_checks=checks), [finding])


def _misses(recorded: Floats, scores: Floats, rounding: float) -> Bools:
    size = np.maximum(abs(recorded), np.nanmean(abs(recorded)))
    return abs(scores - recorded) > rounding + ARITHMETIC * size


def compare(recorded: Floats, direction: int, scores: Floats, model: Description) -> Match | None:
    known = ~np.isnan(recorded)
    if not known.any():
        return None
    recorded, scores = recorded[known], scores[known]
    forms = [(0, 1)]
    if model.units == "probability":
        # A recorded risk is the chance of the unfavourable class, and often a percentage.
        forms = [(0, scale) if direction > 0 else (scale, -scale) for scale in PROBABILITY_SCALES]
    rounding = _rounding(recorded)
    misses = [int(_misses(recorded, a + b * scores, rounding).sum()) for a, b in forms]
    return Match(*forms[np.argmin(misses)], rounding, direction, len(recorded), min(misses))


def judge(
    recorded: Floats, direction: int, scores: Floats, model: Description, threshold: float
) -> Finding:
    match = compare(recorded, direction, scores, model)
    if match is None:
        return not_assessed("score_mismatch", None, "no_score")
    from scipy.stats import spearmanr

    known = ~np.isnan(recorded)
    recorded, scores = recorded[known], scores[known]
    share = match.missed / match.rows
    varies = np.ptp(recorded) > 0 and np.ptp(scores) > 0
    order = spearmanr(direction * recorded, model.direction * scores)[0] if varies else np.nan
    return Finding(
        "score_mismatch",
        "flagged" if share > threshold else "within",
        value=share,
        interval=rate_interval(no=match.rows - match.missed, yes=match.missed),
        standard_error=share_error(share, match.rows),
        threshold=threshold,
        details={"rows": len(recorded), "rank_correlation": order},
    )


def _rounding(recorded: Floats) -> float:
    """Half of the last decimal place that the scores were saved with."""
    for decimals in range(MOST_DECIMALS + 1):
        if np.allclose(recorded, recorded.round(decimals), rtol=2e-7, atol=0):
            return 0.5 * 10.0**-decimals
    return 0.0
