"""Every AUC of one attribute: features alone, in pairs and together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from auditor.analyses.attribution.gap_by_feature import Traced
from auditor.analyses.inputs import Comparison, SampleData
from auditor.analyses.proxies.coded_rows import CodedGroup, CodedRows
from auditor.analyses.proxies.combinations import Joint, Pair
from auditor.analyses.proxies.held_out_auc import Separation, Tally, separate
from auditor.analyses.proxies.pair_search import candidate_pairs
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.schema.attribution import JointPart
from auditor.schema.proxies import Proxy, ProxyKind
from auditor.stats.basic import ALPHA, Z, holm

# A weak proxy is above chance at this level, unadjusted: only their joint AUC is judged.
WEAK_P = 0.005
FEWEST_WEAK = 3


class ProxySearch:
    """Features are counted as in `CodedRows`: the columns, then the encodings."""

    def __init__(self, data: SampleData, comparison: Comparison, columns: Sequence[int]) -> None:
        self._comparison, self._columns, self._thresholds = comparison, columns, data.thresholds
        place = {column: k for k, column in enumerate(columns)}
        encodings = [each for each in data.encodings if set(each.columns) <= place.keys()]
        self._names = [data.features[k].name for k in columns] + [each.name for each in encodings]
        self._members = {
            feature: [place[column] for column in encoding.columns]
            for feature, encoding in enumerate(encodings, len(columns))
        }
        self._coded = CodedRows(data, comparison, columns, encodings)

    def run(self, gaps: Mapping[tuple[str, str], Traced]) -> list[Proxy]:
        found: list[Proxy] = []
        sides = list(self._coded.others())
        for side, pairs in zip(sides, candidate_pairs(self._coded, sides), strict=True):
            singles = self._singles(side)
            joint = self._joint(side, singles, pairs, gaps.get(side.group.key))
            found += [*singles, *self._missingness(side), *joint]
        p = holm([proxy.p_value for proxy in found])
        return [replace(proxy, p_value=float(q)) for proxy, q in zip(found, p, strict=True)]

    def _records(
        self,
        side: CodedGroup,
        kind: ProxyKind,
        features: Sequence[Sequence[int]],
        found: Separation,
    ) -> list[Proxy]:
        reference = self._coded.reference
        people = side.people, reference.people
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
                *people,
            )
            for used, (auc, error, p) in zip(features, values, strict=True)
        ]

    def _singles(self, side: CodedGroup) -> list[Proxy]:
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
        for feature, members in self._members.items():
            names = tuple(self._names[member] for member in members)
            best[feature] = replace(best[feature], kind="encoding", columns=names)
        return [best[feature] for feature in range(len(self._names))]

    def _missingness(self, side: CodedGroup) -> list[Proxy]:
        coded = self._coded
        sides = [(coded.missing[:, each.rows], each.latent) for each in (side, coded.reference)]
        lacking = sum(missing.sum(1) for missing, _ in sides[: 1 if side.latent else 2])
        features = np.flatnonzero(lacking >= FEWEST_PEOPLE_NAMED)
        if not len(features):
            return []
        ours, theirs = (Tally.of(each[features].astype(np.int64), 2, of) for each, of in sides)
        return self._records(
            side, "missingness", features[:, None].tolist(), separate(ours, theirs)
        )

    def _joint(
        self, side: CodedGroup, singles: list[Proxy], candidates: list[Pair], gap: Traced | None
    ) -> Iterator[Proxy]:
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

        sure = [proxy for proxy in known if proxy.p_value * len(known) < ALPHA]
        strong = {p.features for p in sure if p.auc >= self._thresholds["proxy"]}
        order = sorted(range(len(singles)), key=lambda feature: -singles[feature].auc)
        worst = [feature for feature in order if singles[feature].features in strong]
        weak, carried = self._weak(singles, gap) if gap else ([], None)
        everything = set(range(len(singles)))
        without: dict[ProxyKind, set[int]] = {"together": set()}
        if worst and (removed := self._whole_encodings(worst)) != everything:
            without["remainder"] = removed
        if carried:
            without["weak"] = everything - self._whole_encodings(weak)
        found = joint.together(list(without.values()))
        for (kind, removed), separation in zip(without.items(), found, strict=True):
            kept = sorted(everything - removed)
            [whole] = self._records(side, kind, [kept], separation)
            # All features tell at least as much as the best of them, which is learnt more easily.
            names = set(whole.features)
            within = [proxy for proxy in sure if names.issuperset(proxy.features)]
            best = max([whole, *within], key=lambda proxy: proxy.auc)
            listed = weak if kind == "weak" else [k for k in kept if k not in self._members]
            yield replace(
                best,
                kind=kind,
                features=tuple(self._names[feature] for feature in listed),
                parts=(),
                columns=(),
                removed=tuple(self._names[k] for k in worst if kind == "remainder"),
                carries=carried if kind == "weak" else None,
            )

    def _whole_encodings(self, features: Sequence[int]) -> set[int]:
        """With the columns of these encodings, and the encodings of these columns."""
        chosen = set(features)
        return chosen.union(
            *(own if feature in chosen else () for feature, own in self._members.items()),
            (feature for feature, own in self._members.items() if not chosen.isdisjoint(own)),
        )

    def _weak(self, singles: Sequence[Proxy], traced: Traced) -> tuple[list[int], JointPart | None]:
        """The proxies that are too weak to be raised alone, if they surely carry much of a gap."""
        gap, enough = traced.gap.read_as_one(), self._thresholds["proxy_gap_share"]
        if not (gap.raised and gap.is_real and gap.by_feature):
            return [], None
        shares = [gap.by_feature.get(name, 0) / gap.total for name in self._names]
        weak = [
            feature
            for feature, (proxy, share) in enumerate(zip(singles, shares, strict=True))
            if proxy.p_value < WEAK_P
            and proxy.auc < self._thresholds["proxy"]
            and 0 < share < enough
        ]
        if len(weak) < FEWEST_WEAK:
            return [], None
        columns = [
            self._columns[k] for feature in weak for k in self._members.get(feature, [feature])
        ]
        joint = traced.parts([columns])[-1]
        is_sure = min(end / gap.total for end in joint.interval) >= enough
        return sorted(weak, key=lambda feature: -shares[feature]), joint if is_sure else None
