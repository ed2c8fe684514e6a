"""Sets each refused member of a group beside selected members of the reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.analyses.context import Context
from auditor.analyses.matched_pairs.search import NOBODY, Comparators
from auditor.analyses.matched_pairs.strength import (
    ControlTolerance,
    allowances,
    coordinates,
    learn_rules,
)
from auditor.analyses.outcomes import by_group
from auditor.arrays import Floats, Ints
from auditor.data.controls import Control
from auditor.data.features import to_codes
from auditor.data.spool import Spool, Spooled
from auditor.errors import InputError
from auditor.pipeline.case_rows import decided_rows, require_decisions
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.run import scanned
from auditor.pipeline.stages import Stages
from auditor.progress import advance
from auditor.scan.groups import Attribute, Inferred

ROWS_TO_LEARN_FROM = 30_000
CELLS_A_BLOCK = 2_000_000
LIKELY_MEMBER = 0.8
"""With probabilities in place of labels, a person is taken for a member from this one up."""


@dataclass(frozen=True)
class Matches:
    """One attribute's refused people who have a comparator, the most closely matched first."""

    attribute: Attribute | Inferred
    reference: str
    rules: Sequence[ControlTolerance]
    refused: Ints
    """By group, matched or not."""
    positions: Ints
    groups: Ints
    comparators: Ints
    """For each of them, nearest first, then NOBODY."""
    distances: Floats


class PairSearch:
    def __init__(self, inputs: Inputs, tolerance: float, most: int) -> None:
        _require_groups_and_controls(inputs)
        roles = inputs.roles
        self._attributes: list[Attribute | Inferred] = [*roles.single_attributes, *roles.inferred]
        self._controls = _controls_and_strata(inputs)
        with scanned(inputs, Stages()) as context:
            self._references = [_reference(each, context) for each in self._attributes]
            predictor = context.scan.predictor
        self._inputs, self._most, self._spool = inputs, most, Spool()
        self._parts = [
            self._keep(part.positions, part.frame, part.selected)
            for part in decided_rows(inputs, predictor)
        ]
        self.rules = self._learn(tolerance)

    def matches(self) -> Iterator[Matches]:
        for attribute, reference in zip(self._attributes, self._references, strict=True):
            yield self._match(attribute, reference)

    def differences(
        self, rules: Sequence[ControlTolerance], refused: Ints, selected: Ints
    ) -> Floats:
        """The second's coordinates less the first's, for the controls that are numbers."""
        wanted = np.concatenate([refused, selected])
        points = np.empty((len(wanted), len(allowances(rules)[0])))
        for frame in self._frames():
            own = np.flatnonzero((wanted >= frame.index[0]) & (wanted <= frame.index[-1]))
            points[own] = coordinates(rules, frame.iloc[wanted[own] - frame.index[0]])
        return (points[len(refused) :] - points[: len(refused)])[:, 1:]

    def _keep(self, positions: Ints, frame: pd.DataFrame, selected: Floats) -> Spooled:
        columns: dict[str, Floats | Ints] = {
            control.key: to_codes(frame[key]) for control, key in self._controls.items()
        }
        columns |= {_group_key(each): _codes(each, frame) for each in self._attributes}
        columns |= {"position": positions, "selected": selected}
        return self._spool.keep({key: pa.array(values) for key, values in columns.items()})

    def _frames(self) -> Iterator[pd.DataFrame]:
        for part in self._parts:
            columns = {key: cells.to_numpy() for key, cells in part.fetch(list(part.spans)).items()}
            yield pd.DataFrame(columns, index=columns["position"], copy=False)

    def _learn(self, tolerance: float) -> list[ControlTolerance]:
        share = min(1, ROWS_TO_LEARN_FROM / self._inputs.dataset.rows)
        some = (f.sample(frac=share, random_state=self._inputs.config.seed) for f in self._frames())
        frame = pd.concat(some).dropna(subset="selected")
        groups = [frame[_group_key(each)].to_numpy() for each in self._attributes]
        selected = frame["selected"].to_numpy()
        return learn_rules(list(self._controls), frame, selected, groups, tolerance)

    def _match(self, attribute: Attribute | Inferred, reference: str) -> Matches:
        key, code = _group_key(attribute), attribute.groups.index(reference)
        # Holding the attribute itself equal would leave nobody to compare with.
        rules = [rule for rule in self.rules if rule.control.attribute != attribute.name]
        refused, found = np.zeros(len(attribute.groups), np.int64), []
        members = [each for each in range(len(attribute.groups)) if each != code]
        for points, positions, groups in self._blocks(rules, key, members, selected=0):
            refused += np.bincount(groups, minlength=len(refused))
            search = Comparators(points, *allowances(rules), self._most)
            for candidates, theirs, _ in self._blocks(rules, key, [code], selected=1):
                search.offer(candidates, theirs)
            advance(len(points), "compared")
            columns = (positions, groups, search.positions, search.distances)
            found.append([each[search.positions[:, 0] != NOBODY] for each in columns])
        positions, groups, comparators, distances = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((distances[:, 0], groups))
        in_order = positions[order], groups[order], comparators[order], distances[order]
        return Matches(attribute, reference, rules, refused, *in_order)

    def _blocks(
        self, rules: Sequence[ControlTolerance], key: str, groups: Sequence[int], selected: int
    ) -> Iterator[tuple[Floats, Ints, Ints]]:
        """Coordinates, positions and groups, gathered: a few large searches beat many small."""
        held = []
        for count, frame in enumerate(self._frames(), 1):
            own = frame[frame[key].isin(groups) & (frame["selected"] == selected)]
            held.append((coordinates(rules, own), own["position"].to_numpy(), own[key].to_numpy()))
            if count == len(self._parts) or sum(each[0].size for each in held) >= CELLS_A_BLOCK:
                points, positions, codes = map(np.concatenate, zip(*held, strict=True))
                held = []
                yield points, positions, codes


def _require_groups_and_controls(inputs: Inputs) -> None:
    require_decisions(inputs, "pairs")
    at = inputs.origin.at
    if not inputs.config.protected:
        raise InputError(f"{at('protected')}: `auditor pairs` needs an attribute to compare by.")
    if all(control.attribute for control in inputs.controls):
        raise InputError(
            f"{at('data', 'controls')}: `auditor pairs` needs the legitimate factors on which "
            "people are to be alike, besides the protected attributes, such as "
            "`controls: [credit_score, ltv]`."
        )


def _controls_and_strata(inputs: Inputs) -> dict[Control, str]:
    """Each with its key in a partition. A stratum is one more label that must be the same."""
    found = {control.name: (control, control.key) for control in inputs.controls}
    for key, levels in inputs.roles.strata.items():
        name = inputs.table.find(key.removeprefix("stratum:"), "data.strata")
        found[name] = Control(name, inputs.names.get(name, name), levels), key
    return dict(found.values())


def _reference(attribute: Attribute | Inferred, context: Context) -> str:
    if attribute.reference:
        return attribute.reference
    chosen = {each.attribute: each.reference for each in by_group.run(context).part.attributes}
    return chosen[attribute.name]


def _group_key(attribute: Attribute | Inferred) -> str:
    return f"group:{attribute.name}"


def _codes(attribute: Attribute | Inferred, frame: pd.DataFrame) -> Ints:
    if isinstance(attribute, Attribute):
        return attribute.codes(frame)
    chances = np.nan_to_num(attribute.probabilities(frame))
    is_likely = chances.max(axis=1) >= LIKELY_MEMBER * np.maximum(chances.sum(axis=1), 1)
    return np.where(is_likely, chances.argmax(axis=1), len(attribute.groups))
