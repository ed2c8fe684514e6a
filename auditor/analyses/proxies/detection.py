"""How well the features tell each group from its reference, and whether that matters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from auditor.analyses.attribution.gap_by_feature import reliances_of
from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import Comparison, Reliance, Reliances, SampleData
from auditor.analyses.proxies.coded_rows import CodedRows, Side
from auditor.analyses.proxies.combinations import Joint, PairSearch
from auditor.analyses.proxies.held_out_auc import Separation, Tally, separate
from auditor.analyses.proxies.rare_values import find_rare_values
from auditor.analyses.sample_data import sample_data, unexamined
from auditor.checks import verdict
from auditor.labels import CROSS, FEWEST_PEOPLE_NAMED
from auditor.schema.findings import Details, Finding, not_assessed
from auditor.schema.proxies import RARE_SHARE, ProxiesPart, Proxy, ProxyKind, RareValues
from auditor.stats.basic import ALPHA, Z, holm
from auditor.stats.two_groups import rate_interval, share_error

# A pair is reported if its AUC beats that of both its parts by this much, beyond doubt.
PAIR_GAIN = 0.05


@once("Looking for proxies")
def run(context: Context) -> Result[ProxiesPart]:
    data = sample_data(context)
    part = measure(data)
    findings = judge(part, data, reliances_of(context)) if data.features else []
    findings += unexamined("proxy", context, data, None if data.features else "no_features")
    return Result(part, findings)


def measure(data: SampleData) -> ProxiesPart:
    proxies: list[Proxy] = []
    rare_values: list[RareValues] = []
    for comparison in data.comparisons:
        columns = _searched(data, comparison)
        if columns and comparison.others:
            proxies += _Search(data, comparison, columns).run()
            rare_values += find_rare_values(data, comparison, columns)
    return ProxiesPart(proxies=proxies, rare_values=rare_values)


def _searched(data: SampleData, comparison: Comparison) -> list[int]:
    """Every feature but the attribute itself, or the attributes that it crosses."""
    itself = {comparison.attribute, *comparison.attribute.split(CROSS)}
    return [k for k, feature in enumerate(data.features) if feature.attribute not in itself]


class _Search:
    """All AUCs of one attribute."""

    def __init__(self, data: SampleData, comparison: Comparison, columns: Sequence[int]) -> None:
        self._comparison = comparison
        self._threshold = data.thresholds["proxy"]
        self._names = [data.features[column].name for column in columns]
        self._coded = CodedRows(data, comparison, columns)
        self._pair_search = PairSearch(self._coded)

    def run(self) -> list[Proxy]:
        found: list[Proxy] = []
        for side in self._coded.others():
            singles = self._singles(side)
            found += [*singles, *self._missingness(side), *self._joint(side, singles)]
        p = holm([proxy.p_value for proxy in found])
        adjusted = (replace(proxy, p_value=float(q)) for proxy, q in zip(found, p, strict=True))
        return [proxy for proxy in adjusted if proxy.kind != "pair" or _stands_out(proxy)]

    def _records(
        self, side: Side, kind: ProxyKind, features: Sequence[Sequence[int]], found: Separation
    ) -> list[Proxy]:
        reference = self._coded.reference
        values = np.column_stack([found.auc, found.standard_error, ndtr(-found.z)]).tolist()
        return [
            Proxy(
                self._comparison.attribute,
                side.group.name,
                reference.group.name,
                kind,
                tuple(self._names[feature] for feature in used),
                auc,
                (max(0.0, auc - Z * error), min(1.0, auc + Z * error)),
                error,
                p,
                side.people,
                reference.people,
            )
            for used, (auc, error, p) in zip(features, values, strict=True)
        ]

    def _singles(self, side: Side) -> list[Proxy]:
        coded = self._coded
        best: dict[int, Proxy] = {}
        waiting = iter(coded.all)
        for ours, theirs in zip(side.tallies, coded.reference.tallies, strict=True):
            features = [[next(waiting).feature] for _ in ours.codes]
            records = self._records(side, "single", features, separate(ours, theirs))
            for [feature], proxy in zip(features, records, strict=True):
                # A number's ranks come last, and give way only to a clearly better coding.
                by_value = best.get(feature)
                if by_value is None or by_value.interval[0] <= proxy.auc:
                    best[feature] = proxy
        return [best[feature] for feature in range(len(self._names))]

    def _missingness(self, side: Side) -> list[Proxy]:
        coded = self._coded
        sides = [coded.missing[:, each.rows] for each in (side, coded.reference)]
        features = np.flatnonzero(sum(each.sum(1) for each in sides) >= FEWEST_PEOPLE_NAMED)
        if not len(features):
            return []
        ours, theirs = (Tally.of(each[features].astype(np.int64), 2) for each in sides)
        return self._records(
            side, "missingness", features[:, None].tolist(), separate(ours, theirs)
        )

    def _joint(self, side: Side, singles: list[Proxy]) -> Iterator[Proxy]:
        candidates = self._pair_search.candidates(side)
        joint = Joint(self._coded, side, candidates)
        known = list(singles)
        records = self._records(side, "pair", candidates, joint.pairs()) if candidates else []
        for pair, proxy in zip(candidates, records, strict=True):
            better = max((singles[feature] for feature in pair), key=lambda part: part.auc)
            margin = Z * np.hypot(proxy.standard_error, better.standard_error)
            if proxy.auc - better.auc < margin:
                proxy = replace(proxy, p_value=1.0)
            known.append(replace(proxy, parts=tuple(singles[feature].auc for feature in pair)))
            yield known[-1]

        order = sorted(range(len(singles)), key=lambda feature: -singles[feature].auc)
        sure = [proxy for proxy in known if proxy.p_value * len(known) < ALPHA]
        worst = [f for f in order if singles[f].auc >= self._threshold and singles[f] in sure]
        without = [[], worst] if 0 < len(worst) < len(singles) else [[]]
        for removed, found in zip(without, joint.together(without), strict=True):
            kept = [feature for feature in range(len(singles)) if feature not in removed]
            [whole] = self._records(side, "remainder" if removed else "together", [kept], found)
            # All features tell at least as much as the best of them, which is learnt more easily.
            within = [proxy for proxy in sure if set(proxy.features) <= set(whole.features)]
            yield replace(
                max([whole, *within], key=lambda proxy: proxy.auc),
                kind=whole.kind,
                features=whole.features,
                parts=(),
                removed=tuple(self._names[feature] for feature in removed),
            )


def _stands_out(pair: Proxy) -> bool:
    return pair.p_value < ALPHA and pair.auc >= max(pair.parts) + PAIR_GAIN


def judge(result: ProxiesPart, data: SampleData, reliances: Reliances | None) -> list[Finding]:
    """`reliances` is None without a model: nothing can then be worse than `review`."""
    threshold = data.thresholds["proxy"]
    by_kind = {(p.attribute, p.group, p.kind, p.features[0]): p for p in result.proxies}
    remainders = {(p.attribute, p.group): p for p in result.proxies if p.kind == "remainder"}
    findings = []
    for proxy in result.proxies:
        key = proxy.attribute, proxy.group
        relied = [(reliances or {}).get((*key, name), Reliance(False)) for name in proxy.features]
        leans = None if reliances is None else all(reliance.leans for reliance in relied)
        if proxy.kind == "single":
            missing = by_kind.get((*key, "missingness", proxy.features[0]))
            share = relied[0].share_of_flagged_gap
            carries = share is not None and share >= data.thresholds["proxy_gap_share"]
            details: Details = {
                "leans": leans,
                "share_of_flagged_gap": share,
                "carries_gap": carries,
                "missingness_auc": missing.auc if missing else None,
            }
            findings.append(_finding(proxy, threshold, details))
        # Where a part is past the threshold alone, its own finding says all there is to say.
        elif proxy.kind == "pair" and max(proxy.parts) < threshold:
            details = {"leans": leans, "features": proxy.features, "parts": proxy.parts}
            findings.append(_finding(proxy, threshold, details))
        elif proxy.kind == "together" and len(proxy.features) > 1:
            rest = remainders.get(key)
            details = {
                "removed": rest.removed if rest else (),
                "remainder_auc": rest.auc if rest else None,
            }
            findings.append(_finding(proxy, threshold, details))
    # Rare values are raised where the AUC misses them. A reference has no AUC but the others'.
    known = {
        (proxy.attribute, group, *proxy.features)
        for proxy in result.proxies
        if proxy.kind == "single" and proxy.auc >= threshold
        for group in (proxy.group, proxy.reference)
    }
    findings += [
        _rare_finding(rare, reliances)
        for rare in result.rare_values
        if rare.share >= RARE_SHARE and (rare.attribute, rare.group, rare.feature) not in known
    ]
    findings += [
        not_assessed("proxy", comparison.attribute, "no_other_features")
        for comparison in data.comparisons
        if not _searched(data, comparison)
    ]
    return findings


def _finding(proxy: Proxy, threshold: float, details: Details) -> Finding:
    significant = proxy.p_value < ALPHA
    status = verdict(
        past=proxy.auc >= threshold,
        clear=proxy.interval[1] < threshold and not (significant and details.get("carries_gap")),
        significant=significant,
        at_worst="flagged" if details.get("leans") else "review",
    )
    return Finding(
        "proxy",
        status,
        proxy.attribute,
        proxy.group,
        None if proxy.kind == "together" else CROSS.join(sorted(proxy.features)),
        None if proxy.kind == "single" else proxy.kind,
        proxy.reference,
        proxy.auc,
        proxy.interval,
        proxy.standard_error,
        threshold,
        details=details,
    )


def _rare_finding(rare: RareValues, reliances: Reliances | None) -> Finding:
    reliance = (reliances or {}).get((rare.attribute, rare.group, rare.feature))
    return Finding(
        "proxy",
        "review",
        rare.attribute,
        rare.group,
        rare.feature,
        "rare_values",
        rare.reference,
        rare.share,
        rate_interval(no=(1 - rare.share) * rare.rows, yes=rare.share * rare.rows),
        share_error(rare.share, rare.rows),
        RARE_SHARE,
        details={
            "leans": reliance.leans if reliance else None,
            "count": rare.count,
            "values": [value.label for value in rare.values],
            "reference_share": rare.reference_share,
        },
    )
