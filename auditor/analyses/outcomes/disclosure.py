"""Statistical disclosure control (Hundepool et al., 2012), by cell suppression and rounding.

The tallies as they may be published: nothing in them gives the results of under 5 people.
Every measure, finding and chart is computed from these, so none needs a rule of its own. A small
cell is emptied. Its complements are rounded to five people, which keeps their gaps in sight.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from auditor.analyses.outcomes.scores import counts_above
from auditor.arrays import Bools, Floats
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.scan.groups import Attribute
from auditor.scan.roles import ColumnRoles
from auditor.scan.segments import Axis, StagesInStrata, Strata
from auditor.scan.tallies import UNKNOWN, YES, Decisions, GroupTallies, ScoreTallies, Tallies
from auditor.schema.outcomes import Disclosure
from auditor.stats.basic import divide
from auditor.stats.suppression import cells_to_hide, is_small

# With fewer people, rounding would move a rate by about as much as chance does.
FEWEST_TO_ROUND = 30


@dataclass(frozen=True)
class Cover:
    """What is hidden in a table by group, the unknown last, and perhaps by segment."""

    is_small: Bools
    withheld: Bools
    rounded: Bools

    @property
    def hidden(self) -> Bools:
        return self.withheld | self.rounded

    def lifted(self) -> "Cover":
        return Cover(self.is_small, np.zeros_like(self.withheld), np.zeros_like(self.rounded))

    def __or__(self, other: "Cover") -> "Cover":
        withheld = self.withheld | other.withheld
        return Cover(self.is_small, withheld, (self.rounded | other.rounded) & ~withheld)

    def disclosure(self, *cell: int) -> Disclosure:
        if self.hidden[cell]:
            return "withheld" if self.withheld[cell] else "rounded"
        return "rate_required" if self.is_small[cell] else "exact"


@dataclass(frozen=True)
class Published:
    """One attribute's tallies. Head counts of results stay exact: hide them where covered."""

    tally: GroupTallies
    above: Floats | None
    """Weight by group, at or below the median score and above it."""
    cover: Cover
    """That of whatever rests on outcomes, which only a few of a larger group may have."""
    score_cover: Cover
    """Likewise, of scores."""
    rate_cover: Cover
    """That of selection and scoring rates, which a rulebook may want for every group."""
    segment_covers: Mapping[Axis, Cover]


def as_they_are(tally: GroupTallies, median: float) -> Published:
    nothing = np.zeros(len(tally.cells), bool)
    above = counts_above(tally.scores.near_median, median, len(nothing)) if tally.scores else None
    cover = Cover(nothing, nothing, nothing)
    return Published(tally, above, cover, cover, cover, {})


def publishable(roles: ColumnRoles, tallies: Tallies, median: float) -> dict[str, Published]:
    planner, of_outcomes, of_scores, published = _Planner(), _Planner(), _Planner(), {}
    for attribute in sorted(roles.attributes, key=lambda each: len(each.singles)):
        exact = as_they_are(tallies.groups[attribute.name], median)
        tally, people = exact.tally, exact.tally.decisions.people
        cover = planner.cover(attribute, people)
        if (own := roles.left_out.get(attribute.name)) is not None:
            cover = replace(cover, is_small=cover.is_small | own)
        # Where all of a group are left out of the tallies, it has a head count and no more.
        is_gone = (people == 0) & (tally.left_out > 0) | cover.is_small
        cover = replace(cover, withheld=cover.withheld | is_gone)
        covers = {
            axis: planner.segment_cover(attribute, axis, decisions.people, cover)
            for axis, decisions in tally.segments.items()
        }
        rate_cover = cover
        with_outcome = tally.heads[..., :UNKNOWN].sum((1, 2))
        if with_outcome.any():
            cover |= of_outcomes.cover(attribute, np.minimum(with_outcome, people))
        by_score = rate_cover
        if tally.scores:
            by_score |= of_scores.cover(attribute, np.minimum(tally.scores.scored, people))
            cover |= by_score
        score_cover = by_score
        if roles.publishes_small_rates:
            rate_cover, by_score = rate_cover.lifted(), by_score.lifted()
            covers = {axis: each.lifted() for axis, each in covers.items()}
        covered = replace(
            tally,
            cells=_covered_cells(tally, cover),
            decisions=_covered_decisions(tally.decisions, rate_cover),
            segments={a: _covered_decisions(tally.segments[a], covers[a]) for a in covers},
            scores=tally.scores and _covered_scores(tally.scores, people, score_cover, cover),
        )
        above = None if exact.above is None else _covered_counts(exact.above, people, by_score)
        published[attribute.name] = Published(
            covered, above, cover, score_cover, rate_cover, covers
        )
    return published


class _Planner:
    """Takes tables from the fewest axes to the most: one's cells are the margins of the next."""

    def __init__(self) -> None:
        self._hidden: list[tuple[Sequence[object], Bools]] = []
        self._people: dict[object, Floats] = {}

    def cover(self, attribute: Attribute, people: Floats, by: Mapping[object, int] = {}) -> Cover:
        axes = {single.name: len(single.groups) for single in attribute.singles} | dict(by)
        # The unknown are a cell like any other only in an attribute's own table.
        listed = len(people) if len(axes) == 1 else len(people) - 1
        shape = (listed,) if len(axes) == 1 else tuple(axes.values())
        hidden = is_small(people)
        table, beneath = people[:listed].reshape(shape), self._beneath(list(axes), shape)
        if len(axes) == 1:
            self._people[attribute.name] = people
        if len(axes) == 2 and not by:
            whole = _with_remainders(table, *(self._people[name] for name in axes))
            found = cells_to_hide(whole, np.pad(beneath, (0, 1)))[:-1, :-1]
        else:
            found = cells_to_hide(table, beneath)
        hidden[:listed] = found.reshape(hidden[:listed].shape)
        self._hidden.append((list(axes), hidden[:-1].reshape(tuple(axes.values()))))
        withheld = hidden & (people < FEWEST_TO_ROUND)
        return Cover(is_small(people), withheld, hidden & ~withheld)

    def segment_cover(
        self, attribute: Attribute, axis: Axis, people: Floats, whole: Cover
    ) -> Cover:
        if isinstance(axis, Strata):
            return self.cover(attribute, people, dict(zip(axis.keys, axis.shape, strict=True)))
        if isinstance(axis, StagesInStrata):
            at_first = people[:, : len(axis.strata.levels)]
            hidden = self.segment_cover(attribute, axis.strata, at_first, whole).hidden
            withheld = np.tile(hidden, len(axis.stages.levels)) | (people < FEWEST_TO_ROUND)
            return Cover(is_small(people), withheld, np.zeros_like(withheld))
        if axis.kind == "period":
            return self.cover(attribute, people, {axis: len(axis.levels)})
        # How many reach a stage is itself a result, and the last stage's is the whole process's.
        small = is_small(people[:, :1]) & (people > 0)
        return Cover(small, small | whole.hidden[:, None], np.zeros_like(small))

    def _beneath(self, axes: list[object], shape: tuple[int, ...]) -> Bools:
        beneath = np.zeros(shape, bool)
        for margin_axes, hidden in self._hidden:
            if hidden.any() and set(margin_axes) < set(axes):
                places = [axes.index(axis) for axis in margin_axes]
                spread = hidden.reshape(hidden.shape + (1,) * (len(axes) - hidden.ndim))
                beneath |= np.moveaxis(spread, range(hidden.ndim), places)
        return beneath


def _with_remainders(table: Floats, down: Floats, across: Floats) -> Floats:
    """Those with one attribute unknown are in no cell of an intersection, but follow from it."""
    whole = np.pad(table, (0, 1))
    whole[:-1, -1], whole[-1, :-1] = down[:-1] - table.sum(1), across[:-1] - table.sum(0)
    whole[-1, -1] = down[-1] - whole[-1].sum()
    return whole.round().clip(0)


def _nearest(values: Floats, step: Floats) -> Floats:
    """A multiple of the step; 0 where there is none."""
    return np.nan_to_num(step * np.round(divide(values, step)))


def to_five_people(counts: Floats, people: Floats) -> Floats:
    """By (..., no or yes). The total stays."""
    total = counts.sum(-1)
    step = FEWEST_PEOPLE_NAMED * divide(total, people)
    yes = np.minimum(_nearest(counts[..., YES], step), total)
    return np.stack([total - yes, yes], -1)


def _covered_counts(counts: Floats, people: Floats, cover: Cover) -> Floats:
    """By (..., no or yes)."""
    if not cover.hidden.any():
        return counts
    rounded = np.where(cover.rounded[..., None], to_five_people(counts, people), counts)
    return rounded * ~cover.withheld[..., None]


def _covered_decisions(decisions: Decisions, cover: Cover) -> Decisions:
    return replace(decisions, weights=_covered_counts(decisions.weights, decisions.people, cover))


def _covered_cells(tally: GroupTallies, cover: Cover) -> Floats:
    """The number with each outcome is rounded, and then the number of those who were selected."""
    cells = tally.cells
    each = np.nan_to_num(divide(cells.sum((1, 2)), tally.decisions.people))[:, None]
    step, totals = FEWEST_PEOPLE_NAMED * each, cells.sum(1)
    coarse = _nearest(totals, step)
    rounded = cells * np.nan_to_num(divide(coarse, totals))[:, None]
    for outcome in range(UNKNOWN + 1):
        people = np.nan_to_num(divide(coarse[:, outcome], each[:, 0]))
        decided = rounded[:, :UNKNOWN, outcome]
        decided[:] = _covered_counts(decided, people, cover)
    return np.where(cover.rounded[:, None, None], rounded, cells) * ~cover.withheld[:, None, None]


def _covered_scores(
    scores: ScoreTallies, people: Floats, own: Cover, of_outcomes: Cover
) -> ScoreTallies:
    def covered(sums: Floats, cover: Cover) -> Floats:
        """Each sum is rounded to five people's worth of the usual size of what is summed."""
        weight, overall = sums[:, :1], divide(sums[:, 1:].sum(0), sums[:, 0].sum())
        usual = np.append(np.sqrt(overall[1]), overall[1:])
        step = FEWEST_PEOPLE_NAMED * divide(usual, people[:, None])
        means = _nearest(divide(sums[:, 1:], weight), step)
        rounded = np.where(cover.rounded[:, None], np.hstack([weight, weight * means]), sums)
        return rounded * ~cover.withheld[:, None]

    return replace(
        scores,
        histogram=scores.histogram * ~own.withheld[:, None, None],
        sums=covered(scores.sums, own),
        residuals=None if scores.residuals is None else covered(scores.residuals, of_outcomes),
    )
