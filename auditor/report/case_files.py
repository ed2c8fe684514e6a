"""The CSV files for review: matched pairs, and reasons for refusal. No report holds them."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from auditor.analyses.attribution.one_decision import MOST_REASONS, NO_REASON, Explainer
from auditor.analyses.matched_pairs.search import NOBODY, ROUNDING
from auditor.arrays import Bools, Floats, Ints
from auditor.data.own_cells import OwnCells, Texts
from auditor.pipeline.case_rows import ROWS_WRITTEN_AT_ONCE, decision_columns, id_column
from auditor.pipeline.matched_pairs import Matches, PairSearch
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.refusal_reasons import Refusals, refusals
from auditor.report.csv_export import spreadsheet_cell
from auditor.wording import Catalogue

SIDES = ("refused", "selected")
DIGITS = 7
_NUMBER = re.compile(r"\s*[+-]\d[\d,. ]*([eE][+-]?\d+)?%?\s*")


@dataclass(frozen=True)
class GroupPairs:
    attribute: str
    group: str
    reference: str
    refused: int
    matched: int
    pairs: int


class _Sheet:
    def __init__(self, file: BinaryIO, heads: Sequence[str]) -> None:
        self._file = file
        # Without the byte-order mark, Excel garbles accents.
        file.write(codecs.BOM_UTF8)
        self.add([np.array([head], object) for head in heads])

    def add(self, columns: Sequence[np.ndarray]) -> None:
        table = pa.table({str(place): _safe(cells) for place, cells in enumerate(columns)})
        pyarrow.csv.write_csv(table, self._file, pyarrow.csv.WriteOptions(include_header=False))


def _safe(cells: np.ndarray) -> Any:
    """A signed number stays a number. Other text that could run as a formula is marked as text."""
    if cells.dtype != object:
        return pa.array(cells, from_pandas=True)
    positions, texts = pd.factorize(cells)
    safe = [text if _NUMBER.fullmatch(text) else spreadsheet_cell(text) or None for text in texts]
    return pa.array(safe, pa.large_string()).take(positions)


def _repeated(text: str, times: int) -> Texts:
    return np.full(times, text, object)


def _rounded(values: Floats) -> Floats:
    return np.array([float(f"{value:.{DIGITS}g}") for value in values.tolist()])


def write_reasons(
    file: BinaryIO, inputs: Inputs, explainer: Explainer, say: Catalogue
) -> Counter[str]:
    """Gives how many people were written with each note."""
    features, person = [feature.name for feature in inputs.roles.features], id_column(inputs)
    shown = [*filter(None, [person]), *decision_columns(inputs)]
    cells = OwnCells(inputs.table, [*shown, *features])
    names = np.array([*(inputs.names.get(name, name) for name in features), ""], object)
    places = range(min(MOST_REASONS, len(features)))
    heads = [f"{head}_{n + 1}" for n in places for head in ("reason", "value", "contribution")]
    sheet = _Sheet(file, ["row", *shown, "model_score", *heads, "units", "note"])
    counts: Counter[str] = Counter()
    for batch in refusals(inputs, explainer):
        own, people = cells.at(batch.positions), np.arange(len(batch.positions))
        values = np.array([*(own[name] for name in features), _repeated("", len(people))])
        columns = [cells.row_numbers(batch.positions), *(own[name] for name in shown)]
        columns.append(_rounded(batch.scores))
        for reason, size in zip(batch.reasons.T, batch.contributions.T, strict=True):
            sizes = np.where(reason == NO_REASON, np.nan, _rounded(size))
            columns += [names[reason], values[reason, people], sizes]
        notes = _notes(batch, explainer.predictor.description.rule != "none")
        counts.update(notes.tolist())
        words = {note: say(f"casework.note.{note}") for note in set(notes.tolist())}
        units = np.where(batch.reasons[:, 0] == NO_REASON, "", batch.units or "").astype(object)
        sheet.add([*columns, units, np.array([words[note] for note in notes.tolist()], object)])
    return counts


def _notes(batch: Refusals, model_decides: bool) -> np.ndarray:
    return np.select(
        [batch.model_approves, batch.reasons[:, 0] == NO_REASON, batch.from_the_selected],
        ["model_approves" if model_decides else "ranked_high", "no_reason", "from_the_selected"],
        "explained" if model_decides else "no_threshold",
    )


def write_pairs(file: BinaryIO, inputs: Inputs, search: PairSearch) -> list[GroupPairs]:
    shown = [*filter(None, [id_column(inputs)]), *(rule.control.name for rule in search.rules)]
    shown = list(dict.fromkeys([*shown, *decision_columns(inputs)]))
    cells = OwnCells(inputs.table, shown)
    summary: list[GroupPairs] = []
    heads = ["attribute", "group", "reference", "rank", "distance", "match", "weaker_on"]
    sheet = _Sheet(file, [*heads, *(f"{s}_{name}" for name in ["row", *shown] for s in SIDES)])
    for matches in search.matches():
        groups = np.array(matches.attribute.groups, object)
        for person, rank in _batches(matches):
            both = np.concatenate([matches.positions[person], matches.comparators[person, rank]])
            differences = search.differences(matches.rules, *np.split(both, 2))
            sides = [cells.row_numbers(both), *cells.at(both).values()]
            sheet.add(
                [
                    _repeated(matches.attribute.name, len(person)),
                    groups[matches.groups[person]],
                    _repeated(matches.reference, len(person)),
                    rank + 1,
                    matches.distances[person, rank].round(3),
                    *_verdicts(matches, differences),
                    *(side for column in sides for side in np.split(column, 2)),
                ]
            )
        summary += _summary(matches)
    return summary


def _batches(matches: Matches) -> Iterator[tuple[Ints, Ints]]:
    step = ROWS_WRITTEN_AT_ONCE // matches.comparators.shape[1]
    for first in range(0, len(matches.positions), step):
        person, rank = np.nonzero(matches.comparators[first : first + step] != NOBODY)
        yield person + first, rank


def _verdicts(matches: Matches, differences: Floats) -> tuple[Texts, Texts]:
    """Whether the selected person is the same, weaker or like; and on what they are weaker."""
    rules = [rule for rule in matches.rules if rule.stronger != "label"]
    is_sure = np.array([rule.is_sure for rule in rules], bool)
    is_weaker: Bools = (differences < -ROUNDING) & is_sure
    is_equal = np.abs(differences) <= ROUNDING
    kinds = np.select(
        [is_equal.all(axis=1), (is_equal | is_weaker).all(axis=1)], ["same", "weaker"], "like"
    )
    names = np.array([rule.control.plain_name for rule in rules], object)
    patterns, which = np.unique(is_weaker @ 2 ** np.arange(len(rules)), return_inverse=True)
    lists = ["; ".join(names[(each >> np.arange(len(rules))) % 2 == 1]) for each in patterns]
    return kinds.astype(object), np.array(lists, object)[which]


def _summary(matches: Matches) -> Iterator[GroupPairs]:
    for code, group in enumerate(matches.attribute.groups):
        own = matches.comparators[matches.groups == code]
        if group != matches.reference:
            counts = int(matches.refused[code]), len(own), int((own != NOBODY).sum())
            yield GroupPairs(matches.attribute.name, group, matches.reference, *counts)
