"""From the credits of a few walks a person to that person's Shapley values.

Credits come as pairs by features, each person's walks together.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from auditor.arrays import Floats, Ints
from auditor.stats.basic import divide

# Probabilities are squeezed by this much at each end, so that 0 and 1 have log-odds.
MARGIN = 1e-6
QUADRATURE_POINTS = 5
# Every way to give two estimates weights, in twentieths, that leave the rest to a third.
_MIXES = np.array([(a, b) for a in range(21) for b in range(21 - a)]) / 20
_NO_DISTANCE = 1e-9


def log_odds(probabilities: Floats) -> Floats:
    return logit(MARGIN + (1 - 2 * MARGIN) * probabilities)


def probability(odds: Floats) -> Floats:
    """The inverse of `log_odds`."""
    return (expit(odds) - MARGIN) / (1 - 2 * MARGIN)


@dataclass(frozen=True)
class TwoWayFit:
    values: Floats
    """People by features."""
    effects: Floats
    """Partners by features."""
    error: Floats
    """Each feature's standard error for one person."""
    noise: Floats
    """Half of each person's walks against the other half, scaled to vary as `values` errs."""


class Meetings:
    """Which background row, or partner, each walk started from."""

    def __init__(self, partner: Ints, walks: int) -> None:
        self._partner, self._walks = partner, walks
        self._person = np.arange(len(partner)) // walks
        self._met = met = np.zeros((len(partner) // walks, int(partner.max()) + 1))
        np.add.at(met, (self._person, partner), 1)
        every = np.arange(len(partner))
        self._walks_of_partner = csr_array((np.ones(len(partner)), (partner, every)))
        shared = met.T @ met / walks
        self._inverse = np.linalg.pinv(np.diag(met.sum(axis=0)) - shared, 1e-10, hermitian=True)
        # The partners' effects are estimates too, which adds to the error of a mean of walks.
        self._inflation = 1 + (self._inverse * shared).sum() / len(met)

    def fit(self, credits: Floats) -> TwoWayFit:
        """Least squares for credit = person's value + partner's effect, the effects summing to 0.

        Most of the noise in a few walks is the luck of the partners drawn. Other people met the
        same partners, so it can be taken out, and everyone is explained against all of them.
        """
        (people, size), walks = self._met.shape, self._walks
        means = credits.reshape(people, walks, -1).mean(axis=1)
        effects = self._inverse @ (self._walks_of_partner @ credits - self._met.T @ means)
        values = means - self._met @ effects / walks
        residuals = credits - values[self._person] - effects[self._partner]
        of_a_walk = (residuals**2).sum(axis=0) / max(len(credits) - people - size + 1, 1)
        half = walks // 2
        first = residuals.reshape(people, walks, -1)[:, :half].mean(axis=1)
        error = np.sqrt(of_a_walk / walks * self._inflation)
        return TwoWayFit(values, effects, error, first * np.sqrt(half / (walks - half)))


def sharpened(
    plain: TwoWayFit, of_log_odds: TwoWayFit, missed: TwoWayFit, starts: Floats, ends: Floats
) -> tuple[Floats, Floats]:
    """A probability's values and their errors, by composite estimation (Schaible, 1978).

    A step moves a probability much or little with where the walk then stands on the logistic
    curve, and most of the noise is that. Values worked out from the log-odds are free of it, but
    may be biased. Adding what they `missed` on the very walks taken trades most of that bias for
    some noise. The three estimates get the weights that minimise the estimated squared error: all
    on the plain one for a model that is nothing like a logistic curve.
    `starts` and `ends` are the partners' probabilities and the people's.
    """
    own, effects, noise = of_log_odds.values, of_log_odds.effects, of_log_odds.noise
    smooth, over, under = (
        _through_the_curve(own + shift, effects, starts, ends) for shift in (0, noise, -noise)
    )
    others = np.array([smooth, smooth + missed.values]) - plain.values
    noises = np.array([(over - under) / 2, missed.noise]) - plain.noise
    # By estimate (e, d), person (p), feature (f) and mix (m).
    products = np.einsum("epf,dpf->ed", others, others)
    with_plain = np.einsum("epf,pf->e", noises, plain.noise)
    added_error = np.einsum("me,ed,md->m", _MIXES, products, _MIXES) + 2 * _MIXES @ with_plain
    weights = _MIXES[added_error.argmin()]
    apart, noise_apart = (np.einsum("e,epf->pf", weights, each) for each in (others, noises))
    squared_bias = ((apart**2).mean(axis=0) - (noise_apart**2).mean(axis=0)).clip(0)
    after = ((plain.noise + noise_apart) ** 2).mean(axis=0) + squared_bias
    before = (plain.noise**2).mean(axis=0)
    # One feature's bias is a small difference of large numbers, so it gains no more than all do.
    left = np.fmax(divide(after, before), np.nan_to_num(divide(after.sum(), before.sum()), nan=1))
    return plain.values + apart, plain.error * np.sqrt(left)


def _through_the_curve(own: Floats, effects: Floats, starts: Floats, ends: Floats) -> Floats:
    """Shapley values of a probability, if each feature adds `own + effects` to a pair's log-odds.

    A feature's credit is its step times the curve's mean slope along the walk (Owen, 1972), with
    the other steps' sum taken as normal (MacKay, 1992). What that leaves of the pair's difference
    goes to the features by the squares of their steps.
    """
    origin = log_odds(starts)
    total = log_odds(ends)[:, np.newaxis] - origin
    squares = (own**2).sum(axis=1, keepdims=True) + 2 * own @ effects.T + (effects**2).sum(axis=1)
    slope = np.zeros(total.shape)
    nodes, weights = np.polynomial.legendre.leggauss(QUADRATURE_POINTS)
    for along, weight in zip((nodes + 1) / 2, weights / 2, strict=True):
        flattening = 1 / np.sqrt(1 + np.pi / 8 * along * (1 - along) * squares)
        passed = expit(flattening * (origin + along * total))
        slope += weight * flattening * passed * (1 - passed)
    left = ends[:, np.newaxis] - starts - slope * total
    bend = left / np.where(squares > _NO_DISTANCE, squares, np.inf)
    straight = own * slope.sum(axis=1, keepdims=True) + slope @ effects
    bent = own**2 * bend.sum(axis=1, keepdims=True) + 2 * own * (bend @ effects) + bend @ effects**2
    return (straight + bent) / len(starts)
