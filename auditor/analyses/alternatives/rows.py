"""The rows that candidates are trained on, chosen on and reported on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from auditor.analyses.inputs import FEWEST_TO_EXPLAIN
from auditor.analyses.row_sampling import rows_in
from auditor.arrays import Bools, Floats, Ints, generator
from auditor.data.features import Decoder, Feature, to_codes
from auditor.scan.binning import is_favourable
from auditor.scan.fingerprints import Fingerprints, fingerprints
from auditor.scan.groups import Crossed
from auditor.scan.result import ScanResult
from auditor.schema.information_value import IvTarget

GroupKey = tuple[str, str]
ROWS_A_GROUP = 2_000


class Pair(NamedTuple):
    attribute: str
    group: str
    reference: str

    @property
    def key(self) -> GroupKey:
        return self.attribute, self.group

    @property
    def reversed(self) -> "Pair":
        return Pair(self.attribute, self.reference, self.group)


@dataclass(frozen=True, eq=False)
class SearchRows:
    """Part of a sample. Weights are already in it, as the chance of being drawn."""

    features: Sequence[Feature]
    """The model's inputs."""
    x: Floats
    person: Ints
    """Numbered from 0."""
    everyone: Ints
    """A uniform sample in random order, as is each group's."""
    members: Mapping[GroupKey, Ints]
    outcome: Floats
    """Higher is better, and NaN unknown."""
    good: Floats
    """The outcome as 1 or 0, a number being split at its median."""
    scores: Floats
    """Today's. Higher is favourable."""
    selected: Bools
    recorded: Bools | None
    """The decisions, where they come from the table and not from the model."""
    ids: Floats
    """`data.id`, hashed; NaN without one."""

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def with_outcome(self) -> Ints:
        return self.everyone[~np.isnan(self.good[self.everyone])]

    def sides(self, pair: Pair) -> list[Ints]:
        return [self.members[pair.attribute, name] for name in (pair.group, pair.reference)]

    def can_compare(self, pair: Pair) -> bool:
        keys = pair.key, pair.reversed.key
        return all(len(self.members.get(key, ())) >= FEWEST_TO_EXPLAIN for key in keys)

    def part(self, is_in: Bools, most: int, a_group: int = ROWS_A_GROUP) -> Self:
        """Up to `most` of everyone, and more of any group that has under `a_group` among them."""
        everyone = self.everyone[is_in[self.everyone]][:most]
        is_taken = np.bincount(everyone, minlength=len(self)) > 0
        members = {}
        for key, rows in self.members.items():
            own = rows[is_in[rows]]
            members[key] = own[is_taken[own]] if is_taken[own].sum() >= a_group else own[:a_group]
        kept = rows_in([everyone, *members.values()])
        return replace(
            self,
            x=self.x[kept],
            person=np.unique(self.person[kept], return_inverse=True)[1],
            everyone=np.searchsorted(kept, everyone),
            members={key: np.searchsorted(kept, own) for key, own in members.items()},
            outcome=self.outcome[kept],
            good=self.good[kept],
            scores=self.scores[kept],
            selected=self.selected[kept],
            recorded=None if self.recorded is None else self.recorded[kept],
            ids=self.ids[kept],
        )

    def first(self, most: int) -> Self:
        return self.part(np.ones(len(self), bool), most)

    def lots(self, seed: int, purpose: str) -> Floats:
        """Evenly spread from 0 to 1, and equal for the rows of one person."""
        people = int(self.person.max()) + 1
        return (generator(seed, purpose).permutation(people) / people)[self.person]


def rows_of(scan: ScanResult, split: IvTarget | None, pairs: Sequence[Pair] = ()) -> SearchRows:
    """The sample as the scan's model takes and scores it. With no threshold, it selects nobody.

    It has the groups of every single attribute, and any intersection that is in `pairs`.
    """
    assert scan.predictor
    assert scan.prediction
    roles, sample, columns = scan.roles, scan.sample, scan.predictor.columns
    size, decision = len(sample.x), scan.prediction.decision
    outcome = good = np.full(size, np.nan)
    if roles.outcome and split and split.source == "outcome":
        values = roles.outcome.values(sample.role_columns)
        outcome = roles.outcome.direction * values
        good = is_favourable(split, outcome=values, selected=outcome, oriented=outcome)
    recorded = roles.selected(sample.role_columns, prediction=None)
    is_whole = np.array_equal(columns, np.arange(sample.x.shape[1]))
    return SearchRows(
        [roles.features[column] for column in columns],
        sample.x if is_whole else sample.x[:, columns],
        _people(scan),
        sample.everyone,
        _intersections(scan, pairs)
        | {
            (attribute.name, group): rows
            for attribute in roles.single_attributes
            for group, rows in zip(attribute.groups, sample.members[attribute.name], strict=True)
        },
        outcome,
        good,
        scan.predictor.description.direction * scan.prediction.score,
        np.zeros(size, bool) if decision is None else decision,
        None if recorded is None else recorded.astype(bool),
        sample.role_columns[roles.id_key].to_numpy() if roles.id_key else np.full(size, np.nan),
    )


def _intersections(scan: ScanResult, pairs: Sequence[Pair]) -> dict[GroupKey, Ints]:
    wanted = {key for pair in pairs for key in (pair.key, pair.reversed.key)}
    everyone, members = scan.sample.everyone, {}
    for attribute in scan.roles.attributes:
        if isinstance(attribute, Crossed) and attribute.name in {name for name, _ in wanted}:
            codes = attribute.codes(scan.sample.role_columns)[everyone]
            for code, group in enumerate(attribute.groups):
                if (attribute.name, group) in wanted:
                    members[attribute.name, group] = everyone[codes == code]
    return members


def _people(scan: ScanResult) -> Ints:
    """Rows with one id are one person, as are the draws of one weighted row."""
    roles, sample = scan.roles, scan.sample
    size = len(sample.x)
    if not roles.has_design:
        return np.arange(size)
    cells = [*sample.x.T, *(to_codes(column) for _, column in sample.role_columns.items())]
    units = fingerprints(cells, size)
    if roles.id_key:
        ids = sample.role_columns[roles.id_key].to_numpy()
        units = np.where(np.isnan(ids), units, fingerprints([ids], size))
    return np.unique(units, return_inverse=True)[1]


def apart_from(training: SearchRows, audited: SearchRows) -> SearchRows:
    """Without the rows and the people that are audited too.

    Equal rows are taken for the same row only where they are far commoner between the two tables
    than within the audited one. With a few coarse features, many people are alike by chance.
    """
    theirs, ours = (_row_hashes(rows) for rows in (training, audited))
    is_shared = np.isin(training.ids, audited.ids)
    counts = np.unique(ours, return_counts=True)[1]
    by_chance = counts @ (counts - 1.0) / len(ours) * max(1, len(theirs) / len(ours))
    if np.isin(ours, theirs).mean() > 2 * by_chance:
        is_shared |= np.isin(theirs, ours)
    return training.part(~is_shared, len(training), a_group=len(training))


def _row_hashes(rows: SearchRows) -> Fingerprints:
    cells = Decoder(rows.features)(rows.x)
    # Each table has its own codes, and may hold a number in another type.
    alike = {
        position: column.astype(float) if pd.api.types.is_numeric_dtype(column) else column
        for position, (_, column) in enumerate(cells.items())
    }
    return pd.util.hash_pandas_object(pd.DataFrame(alike), index=False).to_numpy()
