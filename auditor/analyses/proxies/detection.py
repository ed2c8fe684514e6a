"""Proxy detection by predicting the protected attribute (Feldman et al., 2015).

How well the features tell each group from its reference, and whether that matters.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from auditor.analyses.attribution.gap_by_feature import Traced, reliances_of, traced
from auditor.analyses.comparisons import without_repeats
from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import Comparison, Reliance, Reliances, SampleData
from auditor.analyses.proxies.coded_rows import MOST_ROWS
from auditor.analyses.proxies.rare_values import find_rare_values
from auditor.analyses.proxies.search import ProxySearch
from auditor.analyses.sample_data import sample_data, unexamined
from auditor.checks import verdict
from auditor.labels import CROSS
from auditor.schema.findings import Details, Finding, not_assessed
from auditor.schema.proxies import RARE_SHARE, ProxiesPart, Proxy, RareValues
from auditor.stats.basic import ALPHA
from auditor.stats.ranks import common_values
from auditor.stats.two_groups import rate_interval, share_error

# A pair is reported if its AUC beats that of both its parts by this much, beyond doubt.
PAIR_GAIN = 0.05
MOST = 0.5


@once("Looking for proxies")
def run(context: Context) -> Result[ProxiesPart]:
    data = sample_data(context)
    part = measure(data, traced(context))
    findings = judge(part, data, reliances_of(context)) if data.features else []
    findings += unexamined("proxy", context, data, None if data.features else "no_features")
    return Result(part, findings)


def measure(data: SampleData, gaps: Sequence[Traced] = ()) -> ProxiesPart:
    gap_of = {(each.gap.attribute, each.gap.group): each for each in gaps}
    proxies: list[Proxy] = []
    rare_values: list[RareValues] = []
    for comparison in data.all_comparisons:
        columns = _searched(data, comparison)
        if not columns:
            continue
        found = ProxySearch(data, comparison, columns).run(gap_of)
        proxies += [proxy for proxy in found if proxy.kind != "pair" or _stands_out(proxy)]
        # The test of a rare value counts its holders, which probabilities cannot do.
        if comparison.membership is None:
            rare_values += find_rare_values(data, comparison, columns)
    return ProxiesPart(proxies=proxies, rare_values=rare_values)


def _searched(data: SampleData, comparison: Comparison) -> list[int]:
    """Every feature but the attribute itself, or the attributes that it crosses."""
    itself = {comparison.attribute, *comparison.attribute.split(CROSS)}
    return [k for k, feature in enumerate(data.features) if feature.attribute not in itself]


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
        if proxy.kind in ("single", "encoding"):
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
        elif proxy.carries:
            details = {"leans": True, "carries_gap": True, "features": proxy.features}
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
        for comparison in (*data.comparisons, *data.inferred)
        if not _searched(data, comparison)
    ]
    unlearnable = _labels_of_rare_values(data)
    return [
        replace(f, status="not_assessed", reason="one_bin", value=None, interval=None)
        if (f.status, f.measure) == ("within", None) and f.feature in unlearnable
        else f
        for f in without_repeats(findings, data)
    ]


def _labels_of_rare_values(data: SampleData) -> set[str]:
    """Nothing is learnt from a value that hardly repeats, so a low AUC would prove nothing."""
    x = data.x[data.everyone[: 2 * MOST_ROWS]]
    return {
        feature.name
        for feature, values in zip(data.features, x.T, strict=True)
        if feature.levels is not None
        and 2 * common_values(values)[1].sum() < np.count_nonzero(~np.isnan(values))
    }


def _finding(proxy: Proxy, threshold: float, details: Details) -> Finding:
    significant = proxy.p_value < ALPHA
    # Which weak proxies make a set, and what an intersection leans on, rest on few walks.
    is_most = (details.get("share_of_flagged_gap") or 0) > MOST
    is_steady = proxy.kind != "weak" and (is_most or CROSS not in proxy.attribute)
    status = verdict(
        past=proxy.auc >= threshold,
        clear=proxy.interval[1] < threshold and not (significant and details.get("carries_gap")),
        significant=significant,
        at_worst="flagged" if details.get("leans") and is_steady else "review",
    )
    return Finding(
        "proxy",
        status,
        proxy.attribute,
        proxy.group,
        None if proxy.kind in ("together", "weak") else CROSS.join(sorted(proxy.features)),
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
