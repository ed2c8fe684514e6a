"""Which way each control makes an applicant stronger, by a linear probability model.

The decision is regressed on all the controls and the groups at once, with White's standard
errors. Least squares has an answer even where the controls settle every decision.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from statsmodels.regression.linear_model import OLS

from auditor.arrays import Floats, Z
from auditor.data.controls import Control
from auditor.scan.fingerprints import fingerprints
from auditor.stats.basic import divide

Stronger = Literal["higher", "lower", "perhaps_higher", "perhaps_lower", "neither", "label"]

MOST_LEVELS = 20
PIECES = 3
# A piece turns a control's effect round if it runs against it surely, and by enough to matter.
SURE_TURN, LEAST_TURN = 3.0, 0.2
# Where the direction is not sure, so many standard deviations may be either way.
UNSURE_TOLERANCE = 0.5
IQR_OF_NORMAL = 1.349


@dataclass(frozen=True)
class ControlTolerance:
    """How a comparator may differ from the refused person on one control."""

    control: Control
    stronger: Stronger
    spread: float = 1.0
    """The unit of distance: a standard deviation that outliers do not stretch."""
    margin: float = 0.0
    """How much stronger still counts as alike, in the control's own units."""

    @property
    def is_sure(self) -> bool:
        return self.stronger in ("higher", "lower")


def learn_rules(
    controls: Sequence[Control],
    frame: pd.DataFrame,
    selected: Floats,
    groups: Sequence[Floats],
    tolerance: float,
) -> list[ControlTolerance]:
    """`groups`: each attribute's codes, so that a group's own treatment is not put on a control."""
    values = {control: control.values(frame) for control in controls}
    numbers = [control for control in controls if control.levels is None]
    labels = [*groups, *(values[c] for c in controls if c not in numbers)]
    labels += [np.isnan(values[control]) for control in numbers]
    held_equal = np.column_stack([np.ones(len(frame)), *map(_dummies, labels)])
    ranks = [_ranks(values[control]) for control in numbers]
    rules = {control: ControlTolerance(control, "label") for control in controls}
    for control, way in zip(numbers, _directions(ranks, held_equal, selected), strict=True):
        # In a date, later is not better, whatever the trend.
        way, own = "neither" if control.is_date else way, values[control]
        spread, is_whole = _spread(own), (np.nan_to_num(own, posinf=0, neginf=0) % 1 == 0).all()
        allowed = max(tolerance, UNSURE_TOLERANCE) if way.startswith("perhaps") else tolerance
        margin = np.floor(allowed * spread) if is_whole else allowed * spread
        rules[control] = ControlTolerance(control, way, spread, float(margin))
    return list(rules.values())


def coordinates(rules: Sequence[ControlTolerance], frame: pd.DataFrame) -> Floats:
    """First a code that is equal for equal labels and blanks. Then the numbers, higher stronger."""
    exact, numbers = [], []
    for rule in rules:
        values = rule.control.values(frame)
        if rule.stronger == "label":
            exact.append(np.nan_to_num(values, nan=-1))
            continue
        exact.append(np.where(np.isfinite(values), 0, np.sign(np.nan_to_num(values, nan=0)) + 2))
        scaled = np.where(np.isfinite(values), values, 0) / rule.spread
        numbers.append(-scaled if rule.stronger.endswith("lower") else scaled)
    return np.column_stack([(fingerprints(exact, len(frame)) >> 11).astype(float), *numbers])


def allowances(rules: Sequence[ControlTolerance]) -> tuple[Floats, Floats]:
    """How far a comparator may lie below the refused person on each coordinate, and above."""
    numbers = [rule for rule in rules if rule.stronger != "label"]
    above = np.array([0, *(rule.margin / rule.spread for rule in numbers)])
    is_one_sided = [False, *(rule.stronger != "neither" for rule in numbers)]
    return np.where(is_one_sided, np.inf, above), above


def _directions(ranks: Sequence[Floats], held_equal: Floats, selected: Floats) -> list[Stronger]:
    if not ranks or np.ptp(selected) == 0:
        return ["neither"] * len(ranks)
    slopes, slope_z = _fit(ranks, held_equal, selected)
    pieces = [(PIECES * each - piece).clip(0, 1) for each in ranks for piece in range(PIECES)]
    rises, rise_z = (each.reshape(-1, PIECES) for each in _fit(pieces, held_equal, selected))
    matters = np.abs(rises) >= LEAST_TURN * np.abs(rises).max(axis=1, keepdims=True)
    up, down = ((matters & (side * rise_z > SURE_TURN)).any(axis=1) for side in (1, -1))
    is_sure = np.abs(slope_z) > Z
    ways = np.select(
        [is_sure & (slopes > 0) & ~down, is_sure & (slopes < 0) & ~up, up | down, slopes > 0],
        ["higher", "lower", "neither", "perhaps_higher"],
        "perhaps_lower",
    )
    return list(ways.tolist())


def _fit(terms: Sequence[Floats], held_equal: Floats, selected: Floats) -> tuple[Floats, Floats]:
    """The terms' coefficients and z values."""
    design = np.column_stack([*(term - term.mean() for term in terms), held_equal])
    # Terms may repeat one another, as the pieces of a 0/1 control do. They then share the slope.
    with warnings.catch_warnings(action="ignore"):
        fitted = OLS(selected, design).fit(cov_type="HC0")
    slopes = fitted.params[: len(terms)]
    errors = np.sqrt(np.diag(fitted.cov_params())[: len(terms)].clip(1e-18))
    return slopes, np.nan_to_num(divide(slopes, errors))


def _ranks(values: Floats) -> Floats:
    """From 0 to 1, with blanks in the middle."""
    ranks = rankdata(values, nan_policy="omit") / (np.count_nonzero(~np.isnan(values)) + 1)
    return np.nan_to_num(ranks, nan=0.5)


def _dummies(codes: Floats) -> Floats:
    """For the commonest levels but the first."""
    common = pd.Series(codes).value_counts().index[1 : MOST_LEVELS + 1].to_numpy()
    return np.asarray(codes[:, np.newaxis] == common, float)


def _spread(values: Floats) -> float:
    known = values[np.isfinite(values)]
    if not len(known):
        return 1.0
    low, high = np.percentile(known, [25, 75])
    return float(min(filter(None, [(high - low) / IQR_OF_NORMAL, known.std()]), default=1.0))
