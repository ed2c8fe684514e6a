"""A trained version as one scikit-learn estimator in a skops file, with its cut-off inside."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from auditor.arrays import Floats
from auditor.models.retraining.learners import KEEPS_ROWS, Output

# Near the cut-off, the logistic function of this times a score moves as the score does.
_SLOPE = 4
ROWS_TO_ASSEMBLE = 2_000


def with_cut_off(fitted: Any, output: Output, cut: float) -> Any:
    """A classifier then decides by itself. A number still needs `model.threshold`."""
    from sklearn.model_selection import FixedThresholdClassifier

    if not output.classes:
        return fitted
    method = "predict_proba" if hasattr(fitted, "predict_proba") else "decision_function"
    favourable = np.array(output.classes).tolist()[1]
    whole = FixedThresholdClassifier(
        fitted, threshold=cut, pos_label=favourable, response_method=method
    )
    whole.estimator_ = fitted
    return whole


def summed(
    fitted: Any,
    shifts: Sequence[tuple[Any, float]],
    output: Output,
    cut: float,
    table: pd.DataFrame,
) -> Any:
    """`fitted` plus each shift times its strength, as a stack whose last layer is that sum."""
    from sklearn.ensemble import StackingClassifier, StackingRegressor
    from sklearn.linear_model import LinearRegression, LogisticRegression

    table = table[:ROWS_TO_ASSEMBLE]
    parts = [("outcome", fitted), *((f"penalty_{i}", part) for i, (part, _) in enumerate(shifts))]
    total: Floats = output.scores(fitted, table)
    total = total + sum(strength * part.predict(table) for part, strength in shifts)
    either = np.arange(len(table), dtype=float) % 2
    if output.classes:
        stack = StackingClassifier(parts, LogisticRegression(), cv="prefit")
        stack.fit(table, output.target(either))
        sign = 1 if stack.classes_[1] == output.classes[1] else -1
        wanted = sign * _SLOPE * (total - cut)
    else:
        stack = StackingRegressor(parts, LinearRegression(), cv="prefit").fit(table, either)
        wanted = output.direction * total
    # The sum is exactly linear in the parts' outputs, whichever class and sign each gives.
    line, last = LinearRegression().fit(stack.transform(table), wanted), stack.final_estimator_
    last.coef_ = line.coef_.reshape(last.coef_.shape)
    last.intercept_ = np.reshape(line.intercept_, np.shape(last.intercept_))
    return stack


def as_file(estimator: Any) -> bytes | None:
    """None for one that holds its training rows, or a part that skops cannot write."""
    import skops.io
    from skops.io.exceptions import UnsupportedTypeException

    parts = estimator.get_params(deep=True).values()
    if any(type(part).__name__.startswith(KEEPS_ROWS) for part in (estimator, *parts)):
        return None
    try:
        return bytes(skops.io.dumps(estimator))
    except (UnsupportedTypeException, TypeError):
        return None
