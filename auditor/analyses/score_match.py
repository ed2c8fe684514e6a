"""Is this the model that produced the recorded scores?"""

import numpy as np
from scipy.stats import spearmanr

from auditor.analyses.contrasts import rate
from auditor.arrays import Floats
from auditor.findings import Finding
from auditor.inputs.models.interface import Description

MOST_DECIMALS = 6
# Models compute in single precision, and not to the same last digit on every machine.
ARITHMETIC = 1e-5
PROBABILITY_SCALES = (1, 100, 1000)


def judge(
    recorded: Floats, direction: int, scores: Floats, model: Description, threshold: float
) -> Finding:
    known = ~np.isnan(recorded)
    if not known.any():
        return Finding("score_mismatch", "not_assessed", reason="no_score")
    recorded, scores = recorded[known], scores[known]
    forms = [scores]
    if model.units == "probability":
        # A recorded risk is the chance of the unfavourable class, and often a percentage.
        forms = [scale * (scores if direction > 0 else 1 - scores) for scale in PROBABILITY_SCALES]
    allowed = _rounding(recorded) + ARITHMETIC * np.maximum(abs(recorded), abs(recorded).mean())
    missed = min(np.count_nonzero(abs(form - recorded) > allowed) for form in forms)
    share, low, high = map(float, rate(np.array([len(recorded) - missed, missed], float)))
    varies = np.ptp(recorded) > 0 and np.ptp(scores) > 0
    order = spearmanr(direction * recorded, model.direction * scores)[0] if varies else np.nan
    return Finding(
        "score_mismatch",
        "flagged" if share > threshold else "within",
        value=share,
        interval=(low, high),
        standard_error=float(np.sqrt(share * (1 - share) / len(recorded))),
        threshold=threshold,
        details={"rows": len(recorded), "rank_correlation": order},
    )


def _rounding(recorded: Floats) -> float:
    """Half of the last decimal place that the scores were saved with."""
    for decimals in range(MOST_DECIMALS + 1):
        if np.allclose(recorded, recorded.round(decimals), rtol=2e-7, atol=0):
            return 0.5 * 10.0**-decimals
    return 0.0
