"""Forward stepwise regression (Efroymson, 1960) of anything about one feature on the others.

All regressions share one Gram matrix, so that each costs little more than the terms it picks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri

from auditor.analyses.effects.dependence import parity_terms
from auditor.arrays import Bools, Floats, Ints
from auditor.data.features import Feature
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.stats.ranks import by_frequency, normal_scores, ranks

# A number's normal score may bend at these quantiles, which is enough for U and S shapes.
BENDS = ndtri([0.1, 0.3, 0.5, 0.7, 0.9])
# A label gets a term for each level up to this many, and past that its levels' means.
MOST_LEVELS = 24
MOST_TERMS = 30
# The chance that an unrelated target picks up any term.
FALSE_PICK = 0.05


@dataclass(frozen=True)
class StepwiseFit:
    predicted: Floats
    """For each row, as if that row had been left out."""
    explained: Floats
    """Each feature's share of the target's variance, beyond the features picked before it."""


class StepwiseRegression:
    def __init__(self, features: Sequence[Feature], x: Floats) -> None:
        self._features = len(features)
        many = [
            k
            for k, feature in enumerate(features)
            if feature.levels is not None and len(np.unique(x[:, k])) > MOST_LEVELS
        ]
        self._many = _LevelEncoding(many, x) if many else None
        blocks = [
            np.array([] if k in many else _terms_of(feature, x[:, k]), np.float32)
            for k, feature in enumerate(features)
        ]
        owner = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
        products = parity_terms(features, x)
        pairs = np.array([*products], np.int64).reshape(-1, 2)
        self._owners = np.vstack([np.column_stack([owner, owner]), pairs])
        """For each term, the two features that it is made of: as a rule, the same one twice."""
        blocks.append(np.array([*products.values()], np.float32))
        terms = np.vstack([block.reshape(-1, len(x)) for block in blocks])
        terms -= terms.mean(1, keepdims=True)
        terms /= np.sqrt(np.vecdot(terms, terms)).clip(1e-2)[:, None]
        self._terms, self._gram = terms, terms @ terms.T
        self._critical = float(ndtri(FALSE_PICK / 2 / (len(terms) + len(many)))) ** 2

    def fit(self, targets: Floats, owners: Sequence[int]) -> list[StepwiseFit]:
        """Each row of `targets`, NaN where unknown, from all features but its owner."""
        known = ~np.isnan(targets)
        centred = np.where(known, targets - np.nanmean(targets, 1, keepdims=True), 0)
        links = centred.astype(np.float32) @ self._terms.T
        totals = np.vecdot(centred, centred)
        fits = []
        for k, owner in enumerate(owners):
            chosen, gains = self._pick(links[k], totals[k], owner, int(known[k].sum()))
            halves = np.repeat(gains / 2, 2)
            explained = np.bincount(self._owners[chosen].ravel(), halves, self._features).astype(
                float
            )
            predicted = self._leave_one_out(chosen, targets[k], known[k])
            left = targets[k] - predicted
            if self._many and (found := self._many.best(left, owner, self._critical)):
                feature, shift = found
                predicted += shift
                explained[feature] = shift**2 @ known[k] / totals[k]
            fits.append(StepwiseFit(predicted, explained))
        return fits

    def _pick(self, links: Floats, total: float, owner: int, rows: int) -> tuple[Ints, Floats]:
        """Adds the term that explains most of what is left, while that is more than chance."""
        links, left = links.astype(float), total
        unexplained = np.where((self._owners == owner).any(1), 0.0, self._gram.diagonal())
        basis = np.zeros((min(MOST_TERMS, rows // 8, len(links)), len(links)))
        chosen, gains = [], []
        for step in range(len(basis)):
            gain = links**2 / np.where(unexplained > 1e-3, unexplained, np.inf)
            best = int(gain.argmax())
            if gain[best] <= max(self._critical * left / rows, 1e-5 * total):
                break
            length = np.sqrt(unexplained[best])
            basis[step] = (self._gram[best] - basis[:step, best] @ basis[:step]) / length
            links -= basis[step] * (links[best] / length)
            unexplained -= basis[step] ** 2
            left -= gain[best]
            chosen.append(best)
            gains.append(gain[best] / total)
        return np.array(chosen, np.int64), np.array(gains, float)

    def _leave_one_out(self, chosen: Ints, target: Floats, known: Bools) -> Floats:
        if not len(chosen):
            return np.full(len(target), target[known].mean())
        design = np.vstack([self._terms[chosen], np.full(len(target), len(target) ** -0.5)])
        seen = design if known.all() else design * known
        solved = np.linalg.inv(seen @ seen.T + 1e-6 * np.eye(len(seen))) @ seen
        values = np.where(known, target, 0)
        leverage = np.einsum("ij,ij->j", solved, seen).clip(max=0.5)
        return ((solved @ values) @ design - leverage * values) / (1 - leverage)


def _terms_of(feature: Feature, values: Floats) -> list[Floats | Bools]:
    if feature.levels is not None:
        codes = by_frequency(values)
        return [codes == level for level in range(codes.max() + 1)]
    score, missing = normal_scores(ranks(values)), np.isnan(values)
    terms = [score, *(np.abs(score - bend) for bend in BENDS)]
    return [*terms, missing] if missing.sum() >= FEWEST_PEOPLE_NAMED else terms


class _LevelEncoding:
    """Labels with too many levels for a term each, which predict by their levels' means."""

    def __init__(self, columns: list[int], x: Floats) -> None:
        self._columns = np.array(columns)
        codes = np.array([np.unique(x[:, k], return_inverse=True)[1] for k in columns])
        self._starts = np.cumsum([0, *(codes.max(1) + 1)])[:-1]
        self._levels = codes + self._starts[:, None]
        rows = np.tile(np.arange(len(x)), len(columns))
        self._members = csr_array((np.ones(codes.size), (self._levels.ravel(), rows)))

    def best(self, residuals: Floats, owner: int, critical: float) -> tuple[int, Floats] | None:
        """The label by which a row's fellows predict its residual beyond chance, and what by."""
        known = ~np.isnan(residuals)
        left = np.where(known, residuals, 0)
        people, sums, squares = (self._members @ np.column_stack([known, left, left**2])).T
        fellows = (people - 1).clip(1)
        links = np.add.reduceat((sums**2 - squares) / fellows, self._starts)
        sizes = np.add.reduceat(((people - 2) * sums**2 + squares) / fellows**2, self._starts)
        gains = np.where(self._columns == owner, 0, links.clip(0) ** 2 / sizes.clip(1e-12))
        best = int(gains.argmax())
        # Every two fellows predict each other, which doubles the gain to be had by chance.
        if gains[best] * known.sum() <= 2 * critical * (left @ left):
            return None
        level = self._levels[best]
        means = (sums[level] - left) / (people[level] - known).clip(1)
        return int(self._columns[best]), means * links[best] / sizes[best]
