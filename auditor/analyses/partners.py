"""Predicts anything about one feature from the others, by stepwise regression on their terms.

All regressions share one Gram matrix, so that each costs little more than the terms it picks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from auditor.analyses.coding import by_frequency, normal_scores, ranks
from auditor.arrays import Bools, Floats, Ints
from auditor.inputs.features import Feature
from auditor.labels import FEWEST_PEOPLE_NAMED

# A number's normal score may bend at these quantiles, which is enough for U and S shapes.
BENDS = ndtri([0.1, 0.3, 0.5, 0.7, 0.9])
# A label gets a term for each level up to this many, and past that its levels' means.
MOST_LEVELS = 24
MOST_TERMS = 30
# The chance that an unrelated target picks up any term.
FALSE_PICK = 0.05


@dataclass(frozen=True)
class Fit:
    predicted: Floats
    """For each row, as if that row had been left out."""
    explained: Floats
    """Each feature's share of the target's variance, beyond the features picked before it."""


class Partners:
    def __init__(self, features: Sequence[Feature], x: Floats) -> None:
        self._features = len(features)
        self._many_levels: dict[int, Ints] = {}
        blocks = [self._terms_of(k, feature, x[:, k]) for k, feature in enumerate(features)]
        self._owner = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
        terms = np.vstack(blocks)
        terms -= terms.mean(1, keepdims=True)
        terms /= np.sqrt(np.vecdot(terms, terms)).clip(1e-2)[:, None]
        self._terms, self._gram = terms, terms @ terms.T
        self._critical = float(ndtri(FALSE_PICK / 2 / max(1, len(terms)))) ** 2

    def _terms_of(self, position: int, feature: Feature, values: Floats) -> Floats:
        terms: list[Floats | Bools] = []
        if feature.levels is None:
            score = normal_scores(ranks(values))
            terms = [score, *(np.abs(score - bend) for bend in BENDS)]
            if np.count_nonzero(np.isnan(values)) >= FEWEST_PEOPLE_NAMED:
                terms.append(np.isnan(values))
        elif (codes := by_frequency(values)).max() < MOST_LEVELS:
            terms = [codes == level for level in range(codes.max() + 1)]
        else:
            self._many_levels[position] = codes
        return np.array(terms, np.float32).reshape(-1, len(values))

    def fit(self, targets: Floats, owners: Sequence[int]) -> list[Fit]:
        """Each row of `targets`, NaN where unknown, from all features but its owner."""
        known = ~np.isnan(targets)
        centred = np.where(known, targets - np.nanmean(targets, 1, keepdims=True), 0)
        links = centred.astype(np.float32) @ self._terms.T
        totals = np.vecdot(centred, centred)
        fits = []
        for k, owner in enumerate(owners):
            chosen, gains = self._pick(links[k], totals[k], owner, int(known[k].sum()))
            explained = np.bincount(self._owner[chosen], gains, self._features).astype(float)
            predicted = self._leave_one_out(chosen, targets[k], known[k])
            for feature, codes in self._many_levels.items():
                if feature != owner and totals[k] > 0:
                    shift, gain = self._level_means(codes, targets[k] - predicted)
                    predicted += shift
                    explained[feature] = gain / totals[k]
            fits.append(Fit(predicted, explained))
        return fits

    def _pick(self, links: Floats, total: float, owner: int, rows: int) -> tuple[Ints, Floats]:
        """Adds the term that explains most of what is left, while that is more than chance."""
        links, left = links.astype(float), total
        unexplained = np.where(self._owner == owner, 0.0, self._gram.diagonal())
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
        values = np.nan_to_num(target)
        leverage = np.einsum("ij,ij->j", solved, seen).clip(max=0.5)
        return ((solved @ values) @ design - leverage * values) / (1 - leverage)

    def _level_means(self, codes: Ints, residuals: Floats) -> tuple[Floats, float]:
        """The mean residual of a row's fellows and the squares that it saves, if beyond chance."""
        known, left = ~np.isnan(residuals), np.nan_to_num(residuals)
        fellows = np.bincount(codes, known)[codes] - known
        means = (np.bincount(codes, left)[codes] - left) / (fellows + 1e-9).clip(1)
        link, size = float(means @ left), float(means**2 @ known)
        # Every two fellows predict each other, which doubles the link's variance under chance.
        if link <= 0 or link**2 * known.sum() <= 2 * self._critical * size * (left @ left):
            return np.zeros(len(codes)), 0.0
        return means * link / size, link**2 / size
