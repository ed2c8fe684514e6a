"""Shares out the rows that the model may score for effects. Sizes never depend on the clock."""

from dataclasses import dataclass

import numpy as np

from auditor.analyses.budget import EFFECTS_SHARE

# The parts of EFFECTS_SHARE.
SCREEN, CURVES, PAIRS, IMPORTANCE = 0.06, 0.64, 0.10, 0.20
SCREEN_ROWS = 200

# This many inputs, those that move the model most, get full samples; the rest get a part of one.
FULL_INPUTS, PART = 30, 1 / 8
CURVE_CALLS, IMPORTANCE_CALLS = 12_000, 2_500
FEWEST_CALLS = 200
"""For a feature's curves: any fewer would average over less than 20 rows."""
MOST_ROWS = 500


class Budget:
    def __init__(self, whole: int, inputs: int) -> None:
        self._calls = int(whole * EFFECTS_SHARE)
        self.screen_rows = min(SCREEN_ROWS, int(self._calls * SCREEN) // inputs)
        self.pairs = int(self._calls * PAIRS)

    def for_curves(self, strongest: list[int]) -> dict[int, int]:
        """By column. Where there is too little for all, the weakest inputs get nothing."""
        calls = int(self._calls * CURVES)
        served = strongest[: calls // FEWEST_CALLS]
        beyond = _shared(calls - FEWEST_CALLS * len(served), CURVE_CALLS - FEWEST_CALLS, served)
        return {k: FEWEST_CALLS + beyond[k] if k in beyond else 0 for k in strongest}

    def for_importance(self, strongest: list[int]) -> dict[int, int]:
        return _shared(int(self._calls * IMPORTANCE), IMPORTANCE_CALLS, strongest)


def _shared(calls: int, full: int, strongest: list[int]) -> dict[int, int]:
    weights = np.where(np.arange(len(strongest)) < FULL_INPUTS, 1, PART)
    each = min(full, calls / max(1, weights.sum()))
    return {column: int(each * weight) for column, weight in zip(strongest, weights, strict=True)}


@dataclass(frozen=True)
class CallPlan:
    """How one feature spends its calls. What the curves and ALE leave goes to small groups."""

    calls: int

    @property
    def points(self) -> int:
        return 13 if self.calls >= 1_000 else 5

    @property
    def ale(self) -> int:
        return self.calls // 5

    def rows(self, settings: int) -> int:
        return min(MOST_ROWS, self.calls * 7 // 10 // settings)
