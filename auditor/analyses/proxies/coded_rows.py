"""An attribute's rows, coded once for every search for proxies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from auditor.analyses.inputs import Comparison, Encoding, Group, SampleData
from auditor.analyses.proxies.held_out_auc import FOLDS, RANK_BINS, Latent, Tally
from auditor.analyses.row_sampling import rows_in
from auditor.arrays import Bools, Floats, Ints
from auditor.stats.ranks import by_frequency, common_values, normal_scores, ranks

# 4,000 against 4,000 gives an AUC to about 0.012. Many groups share MOST_IN_ALL between them.
MOST_ROWS, FEWEST_ROWS, MOST_IN_ALL = 4_000, 1_000, 16_000


@dataclass(frozen=True)
class Coding:
    """One way to code a feature: a number by its ranks, or any feature value by value."""

    feature: int
    """Its position among the features searched."""
    ranked: bool
    bins: int
    codes: NDArray[np.int16]

    def coarse(self, rows: slice, steps: int) -> Ints:
        """In `steps` ranges and missing, or the commonest `3 * steps` values."""
        codes = self.codes[rows].astype(np.int64)
        return codes * steps // RANK_BINS if self.ranked else np.minimum(codes, 3 * steps - 1)


@dataclass(frozen=True)
class CodedGroup:
    """One group's part of the coded rows."""

    group: Group
    rows: slice
    tallies: list[Tally]
    """Their codings, end to end, are `CodedRows.all` in order."""
    latent: Latent | None
    """With probabilities, every side has the same rows."""

    @property
    def size(self) -> int:
        return int(self.rows.stop - self.rows.start)

    @property
    def weights(self) -> Floats:
        return self.latent.weights if self.latent else np.ones(self.size)

    @property
    def people(self) -> int:
        return round(self.weights.sum())


class CodedRows:
    """The features at `columns`, and after them each encoding as one more."""

    def __init__(
        self,
        data: SampleData,
        comparison: Comparison,
        columns: Sequence[int],
        encodings: Sequence[Encoding],
    ) -> None:
        self._reference, self._others = comparison.reference, comparison.others
        each = int(np.clip(MOST_IN_ALL // len(self._others), FEWEST_ROWS, MOST_ROWS))
        taken = [self._reference.rows[:MOST_ROWS], *(group.rows[:each] for group in self._others)]
        self._folds = None
        if comparison.membership:
            # Twice the rows, as a likely member tells less than a known one.
            rows = rows_in([group.rows[: 2 * each] for group in comparison.groups])
            self._slices = [slice(0, len(rows))] * len(taken)
            self._folds = [comparison.membership[rows[k::FOLDS]] for k in range(FOLDS)]
        else:
            rows = np.concatenate(taken)
            self._slices = list(starmap(slice, pairwise(np.cumsum([0, *map(len, taken)]))))
        table = np.ascontiguousarray(data.x[rows[:, None], columns].T)
        self.missing: Bools = np.isnan(table)
        self.plain: list[Coding] = []
        """One for each feature, by ranks for a number."""
        numbers, further = [], []
        for feature, (column, values) in enumerate(zip(columns, table, strict=True)):
            if data.features[column].levels is not None:
                self.plain.append(_by_value(feature, by_frequency(values)))
                continue
            shares = ranks(values)
            codes = (np.nan_to_num(shares, nan=1) * RANK_BINS).astype(np.int16)
            self.plain.append(Coding(feature, True, RANK_BINS + 1, codes))
            numbers.append((feature, normal_scores(shares).astype(np.float32)))
            # A number whose values repeat may be a code, such as a postcode, with no order at all.
            counts = common_values(values)[1]
            if len(counts) > 2 and 2 * counts.sum() > len(values):
                further.append(_by_value(feature, by_frequency(values)))
        for feature, encoding in enumerate(encodings, len(columns)):
            own = np.nan_to_num(data.x[rows[:, None], encoding.columns], nan=np.inf)
            patterns = np.unique(own, axis=0, return_inverse=True)[1].ravel().astype(float)
            further.append(_by_value(feature, by_frequency(patterns)))
            # Where it encodes a number, such as by splines, hardly any pattern comes twice.
            if 2 * common_values(patterns)[1].sum() < len(patterns):
                codes = (ranks(patterns) * RANK_BINS).astype(np.int16)
                further.append(Coding(feature, True, RANK_BINS + 1, codes))
        self.all = sorted([*self.plain, *further], key=_shape)
        self.numbers = [feature for feature, _ in numbers]
        self.normal = np.array([scores for _, scores in numbers], np.float32).reshape(-1, len(rows))
        """Numbers by rows."""
        self.reference = self._side(self._reference, 0)

    def others(self) -> Iterator[CodedGroup]:
        return (self._side(group, place) for place, group in enumerate(self._others, 1))

    def _side(self, group: Group, place: int) -> CodedGroup:
        rows = self._slices[place]
        latent = Latent(self._folds, group.place) if self._folds else None
        tallies = [
            Tally.of(
                np.array([coding.codes[rows] for coding in alike]), bins, latent, ranked=ranked
            )
            for (ranked, bins), alike in groupby(self.all, _shape)
        ]
        return CodedGroup(group, rows, tallies, latent)


def _by_value(feature: int, codes: Ints) -> Coding:
    # Rounded up to a power of two, so that features of like size are counted in one go.
    return Coding(feature, False, 2 ** int(codes.max()).bit_length(), codes.astype(np.int16))


def _shape(coding: Coding) -> tuple[bool, int]:
    return coding.ranked, coding.bins
