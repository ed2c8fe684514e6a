"""Weight of evidence and Information Value (Siddiqi, 2006), overall and within each group.

IV is the symmetric Kullback-Leibler divergence between the two classes' shares of the bins.
"""

from collections.abc import Sequence

import numpy as np

from auditor.analyses.context import Context, Result, once
from auditor.arrays import Floats, generator
from auditor.checks import CHECKS
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.scan.binning import Binning
from auditor.scan.groups import EVERYONE, Attribute
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import NO, YES, Tallies
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.information_value import BANDS, Bin, FeatureIv, GroupIv, IvPart
from auditor.stats.basic import ALPHA, Z, divide

SHUFFLES = 400
SHUFFLES_A_GROUP = 20
# With many bins, one shuffle differs little from the next, so fewer are needed.
MOST_SHUFFLED_BINS = 200_000


@once("Measuring Information Value")
def run(context: Context) -> Result[IvPart]:
    roles, target = context.roles, context.binning.target
    ivs = measure(roles, context.binning, context.tallies, context.config.seed)
    findings = judge(ivs, context.thresholds["suspicious_iv"])
    if not ivs:
        reason = "one_class" if roles.features else "no_features"
        findings = [not_assessed("suspicious_iv", None, reason)]
    elif target and target.source != "outcome":
        # A model's inputs and the legitimate controls are meant to predict the decision.
        model = context.scan.predictor
        inputs = model.columns if model else ()
        meant = {roles.features[k].name for k in inputs} | {c.name for c in context.controls}
        findings = [finding for finding in findings if finding.feature not in meant]
        findings = findings or [not_assessed("suspicious_iv", None, "no_outcome")]
    return Result(IvPart(iv_target=target, iv=ivs), findings)


def measure(roles: ColumnRoles, binning: Binning, tallies: Tallies, seed: int) -> list[FeatureIv]:
    """Highest first. Empty where the target has only one class."""
    results = []
    for feature, bins in zip(roles.features, binning.bins, strict=True):
        tally = tallies.bins.get((EVERYONE.name, feature.name))
        if tally is None or not tally[0].sum(0).all():
            return []
        rng = generator(seed, "iv", feature.name)
        result = _of_everyone(feature.name, bins.labels, tally[0], tallies.effective_share, rng)
        for attribute in roles.single_attributes:
            _add_groups(result, attribute, tallies, rng)
        results.append(result)
    return sorted(results, key=lambda result: (-result.iv, result.feature))


def _of_everyone(
    feature: str, labels: Sequence[str], counts: Floats, effective: float, rng: np.random.Generator
) -> FeatureIv:
    """`effective` is the effective sample size as a share of the rows."""
    woe, shares = _weights_of_evidence(counts)
    iv, error = float(_iv(counts)), _standard_error(counts) / np.sqrt(effective)
    shuffled = _shuffled_ivs(counts * effective, SHUFFLES, rng)
    chance = float(shuffled.mean())
    return FeatureIv(
        feature,
        iv,
        # Chance only ever adds to an IV, so the lower end allows for it.
        interval=(max(iv - chance - Z * error, 0.0), iv + Z * error),
        standard_error=error,
        band=band(iv),
        chance=chance,
        beyond_chance=bool(np.mean(shuffled >= iv) < ALPHA),
        bins=[
            Bin(label, round(counts[b, YES]), round(counts[b, NO]), woe[b], not counts[b].all())
            for b, label in enumerate(labels)
            if shares[b].any()
        ],
        by_group=[],
        survives_within_groups={},
    )


def _add_groups(
    result: FeatureIv, attribute: Attribute, tallies: Tallies, rng: np.random.Generator
) -> None:
    within, own = tallies.bins[attribute.name, result.feature][:-1], tallies.groups[attribute.name]
    people = within.sum((1, 2))
    is_shown = own.decisions.people[:-1] >= FEWEST_PEOPLE_NAMED
    ivs = np.where(is_shown, _iv(within), np.nan)
    shuffled = _shuffled_ivs(within * tallies.effective_share, SHUFFLES_A_GROUP, rng)
    chances = np.where(is_shown, shuffled.mean(0), np.nan)
    rows = np.where(is_shown, people, own.heads[:-1].sum((1, 2)) + own.left_out[:-1])
    result.by_group.extend(
        GroupIv(attribute.name, group, round(rows[g]), ivs[g], chances[g])
        for g, group in enumerate(attribute.groups)
    )
    defined, excess = ~np.isnan(ivs - chances), result.iv - result.chance
    left = divide(people[defined] @ (ivs - chances)[defined], people[defined].sum())
    if result.beyond_chance and excess >= BANDS["not useful"]:
        result.survives_within_groups[attribute.name] = float(np.clip(left / excess, 0, 1))


def band(iv: float) -> str:
    if iv < BANDS["not useful"]:
        return "not useful"
    return next(name for name, top in list(BANDS.items())[1:] if iv <= top)


def judge(results: list[FeatureIv], threshold: float) -> list[Finding]:
    return [
        Finding(
            "suspicious_iv",
            CHECKS["suspicious_iv"].verdict(
                past=result.iv > threshold,
                clear=result.interval[1] <= threshold,
                significant=result.iv > threshold and result.beyond_chance,
            ),
            feature=result.feature,
            value=result.iv,
            interval=result.interval,
            standard_error=result.standard_error,
            threshold=threshold,
            details={"chance": result.chance},
        )
        if len(result.bins) > 1
        else not_assessed("suspicious_iv", None, "one_bin", feature=result.feature)
        for result in results
    ]


def _weights_of_evidence(counts: Floats) -> tuple[Floats, Floats]:
    """WoE, and each bin's share of each class, from counts by (..., bin, class)."""
    has_one_class = (counts[..., NO] == 0) != (counts[..., YES] == 0)
    smoothed = counts + 0.5 * has_one_class[..., None]
    totals = smoothed.sum(-2, keepdims=True) * (counts.sum(-2, keepdims=True) > 0)
    shares = divide(smoothed, totals)
    odds = divide(shares[..., YES], shares[..., NO])
    return np.log(np.where(smoothed[..., NO] == 0, 1, odds)), shares


def _iv(counts: Floats) -> Floats:
    woe, shares = _weights_of_evidence(counts)
    return ((shares[..., YES] - shares[..., NO]) * woe).sum(-1)


def _standard_error(counts: Floats) -> float:
    """By the delta method, with each class a multinomial draw over the bins."""
    woe, shares = _weights_of_evidence(counts)
    variance = 0.0
    for side, signed in ((YES, woe), (NO, -woe)):
        slope = signed - np.exp(-signed)
        spread = shares[:, side] @ (slope - shares[:, side] @ slope) ** 2
        variance += spread / counts[:, side].sum()
    return float(np.sqrt(variance))


def _shuffled_ivs(counts: Floats, shuffles: int, rng: np.random.Generator) -> Floats:
    """The IV of the same bins, had everyone the same chance of a favourable target."""
    people = counts.sum(-1).round().astype(np.int64)
    share = np.nan_to_num(divide(counts[..., YES].sum(-1), counts.sum((-2, -1))))[..., None]
    draws = int(np.clip(MOST_SHUFFLED_BINS // people.size, shuffles // 10, shuffles))
    favourable = rng.binomial(people, share, (draws, *people.shape))
    # A draw with one class only has nothing to tell apart.
    return np.nan_to_num(_iv(np.stack([people - favourable, favourable], axis=-1).astype(float)))
