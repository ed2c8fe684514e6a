"""Values that give a group away although too few people hold them to move an AUC."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import bdtrc

from auditor.analyses.inputs import Comparison, SampleData
from auditor.arrays import Floats, Ints
from auditor.data.features import label_of
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.schema.proxies import RareValue, RareValues
from auditor.stats.basic import ALPHA
from auditor.stats.ranks import common_values

MOST_ROWS = 20_000
MOST_LISTED = 5
TIMES_AS_COMMON = 10


def find_rare_values(
    data: SampleData, comparison: Comparison, columns: Sequence[int]
) -> Iterator[RareValues]:
    groups = [comparison.reference, *comparison.others]
    taken = [group.rows[:MOST_ROWS] for group in groups]
    sizes = np.array([len(rows) for rows in taken])[:, None]
    rows, member = np.concatenate(taken), np.repeat(np.arange(len(groups)), sizes[:, 0])
    against = np.vstack([sizes[1:].sum(), *[sizes[0]] * len(comparison.others)])
    names = [groups[1].name if len(groups) == 2 else None, *[groups[0].name] * (len(groups) - 1)]
    tables = {k: _holders(data.x[rows, k], member, len(groups)) for k in columns}
    tables = {k: (values, held) for k, (values, held) in tables.items() if len(values)}
    for column, (values, held) in tables.items():
        feature = data.features[column]
        elsewhere = np.vstack([held[1:].sum(0), *[held[0]] * len(comparison.others)])
        share, other_share = held / sizes, elsewhere / against
        telling = (held >= FEWEST_PEOPLE_NAMED) & (share >= TIMES_AS_COMMON * other_share)
        telling &= share < 0.5
        # An intersection has only its raised groups, which are not "all others".
        telling[0] &= not comparison.parts
        # Given how many hold a value, chance splits them as the two sides' sizes are split.
        expected = np.broadcast_to(sizes / (sizes + against), held.shape)[telling]
        p = bdtrc(held[telling] - 1, (held + elsewhere)[telling], expected)
        telling[telling] = p * held.size * len(tables) < ALPHA
        for k in np.flatnonzero(telling.any(1)):
            found = np.flatnonzero(telling[k])
            listed = found[np.argsort(-held[k, found], kind="stable")[:MOST_LISTED]]
            labels = [label_of(feature, values[v]) for v in listed]
            yield RareValues(
                comparison.attribute,
                groups[k].name,
                names[k],
                feature.name,
                len(found),
                [
                    RareValue(label, float(share[k, v]), float(other_share[k, v]))
                    for label, v in zip(labels, listed, strict=True)
                ],
                float(share[k, found].sum()),
                float(other_share[k, found].sum()),
                int(sizes[k, 0]),
                int(against[k, 0]),
            )


def _holders(values: Floats, member: Ints, groups: int) -> tuple[Floats, Ints]:
    """The values that may be named, missing last, and how many of each group hold each."""
    common, missing = common_values(values)[0], np.isnan(values)
    counted = missing | np.isin(values, common)
    if missing.any():
        common = np.append(common, np.nan)
    cells = member[counted] * len(common) + np.searchsorted(common, values[counted])
    return common, np.bincount(cells, minlength=groups * len(common)).reshape(groups, len(common))
