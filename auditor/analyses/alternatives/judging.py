"""What speaks against a candidate on one set of rows, and which of the rest is best."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from auditor.analyses.alternatives.paired import CandidateDecisions, Statistic
from auditor.analyses.alternatives.rows import Pair, SearchRows
from auditor.analyses.alternatives.training import Recipe
from auditor.arrays import ALPHA
from auditor.schema.alternatives import CostMeasure, Harm, Limits, Objection
from auditor.stats.basic import holm

# Ratios this close count as equal, and the simpler change is preferred.
AS_GOOD = 0.03
# Retraining with every input leaves the proxies in reach, so it ranks with dropping this many.
AS_IF_DROPPED = 2.5


@dataclass(frozen=True)
class Candidate:
    change: Literal["current", "baseline", "threshold", "retrain", "penalty"]
    recipe: Recipe = field(default_factory=Recipe)
    cut: float | None = None
    """For `threshold`, on today's score with the favourable side positive."""
    goal: float | None = None
    strengths: tuple[float, ...] = ()

    @property
    def complexity(self) -> float:
        if self.change != "retrain":
            return self.goal or 0
        return (len(self.recipe.dropped) or AS_IF_DROPPED) + len(self.recipe.settings)


CURRENT = Candidate("current")


@dataclass(frozen=True)
class Terms:
    """What every candidate is judged by."""

    limits: Limits
    threshold: float
    cost_measure: CostMeasure
    targets: Sequence[Pair]
    """The groups whose gaps are to be narrowed."""
    everyone_else: Sequence[Pair]
    """Every group against its reference, the targets too."""
    baseline: Candidate

    @property
    def knows_cost(self) -> bool:
        return self.cost_measure in ("outcome", "outcome_above_median")


@dataclass
class Bench:
    """Candidates carried out on the same rows."""

    rows: SearchRows
    terms: Terms
    trials: dict[Candidate, CandidateDecisions] = field(default_factory=dict)
    also_retrained: dict[Candidate, Candidate] = field(default_factory=dict)
    """For a change with no bearing on today's gap: plain retraining, which it has to improve on."""
    _moves: dict[Candidate, list[tuple[bool, Harm]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.trials[CURRENT] = CandidateDecisions.of_today(self.rows)

    @property
    def changes(self) -> list[Candidate]:
        return [each for each in self.trials if each.change not in ("current", "baseline")]

    def parity(self, candidate: Candidate, pair: Pair) -> float:
        return self.trials[candidate].parity(pair)

    def gain(self, candidate: Candidate, pair: Pair, over: Candidate = CURRENT) -> float:
        return self.parity(candidate, pair) - self.parity(over, pair)

    def improvement(self, candidate: Candidate, pair: Pair) -> Statistic:
        return self.trials[candidate].ratio(pair) - self.trials[CURRENT].ratio(pair)

    def costs(self, candidate: Candidate, against: Candidate) -> dict[str, Statistic]:
        """The change in each measure that these outcomes allow."""
        then, now, measure = self.trials[candidate], self.trials[against], self.terms.cost_measure
        accuracy = {"accuracy": then.accuracy - now.accuracy} if measure == "outcome" else {}
        return accuracy | ({} if measure == "agreement" else {"auc": then.auc - now.auc})

    def _too_dear(
        self, candidate: Candidate, against: Candidate, errors: float = 0
    ) -> list[Objection]:
        return [
            "costs_accuracy" if measure == "accuracy" else "costs_auc"
            for measure, change in self.costs(candidate, against).items()
            if not errors * change.error - change.value <= getattr(self.terms.limits, measure)
        ]

    def yardstick(self, candidate: Candidate, pair: Pair) -> Candidate:
        """The baseline, which was trained alike, unless only today's model shows the point."""
        baseline = self.terms.baseline
        if candidate.change in ("current", "threshold") or candidate == baseline:
            return CURRENT
        is_own_gain = self.gain(candidate, pair, baseline) >= self.terms.limits.improvement
        if is_own_gain and not self._too_dear(candidate, baseline):
            return baseline
        return baseline if self._too_dear(candidate, CURRENT) else CURRENT

    def cost_objections(
        self, candidate: Candidate, pair: Pair, errors: float = 0
    ) -> list[Objection]:
        if not self.terms.knows_cost:
            return ["cost_unknown"]
        return self._too_dear(candidate, self.yardstick(candidate, pair), errors)

    def objections(self, candidate: Candidate, pair: Pair, *, tests: bool) -> list[Objection]:
        """`tests`: the gain has to be significant, with Bonferroni's allowance for the groups."""
        limits, found = self.terms.limits, self.cost_objections(candidate, pair)
        yardstick, plain = self.yardstick(candidate, pair), self.also_retrained.get(candidate)
        if self.gain(candidate, pair) < limits.improvement:
            found.insert(0, "too_little_gain")
        elif not found and self.gain(candidate, pair, yardstick) < limits.improvement:
            found.append("weaker_than_today")
        elif plain and self.gain(candidate, pair, plain) < limits.improvement:
            found.append("adds_nothing")
        elif tests and not self.improvement(candidate, pair).p < ALPHA / len(self.terms.targets):
            found.append("gain_may_be_chance")
        is_plain = candidate == self.terms.baseline
        if is_plain and not found and self.parity(candidate, pair) < self.terms.threshold:
            found.append("falls_short")
        moved = self.trials[candidate].rate.value - self.trials[CURRENT].rate.value
        if abs(moved) > limits.selection_rate:
            found.append("moves_the_rate")
        if any(harm.under_threshold for harm in self.others(candidate, pair, hurt=True)):
            found.append("hurts_others")
        if candidate.change == "penalty" and not limits.recommend_penalised:
            found.append("penalty_not_allowed")
        return found

    def others(self, candidate: Candidate, pair: Pair, *, hurt: bool) -> list[Harm]:
        if candidate not in self._moves:
            self._moves[candidate] = self._significant_moves(candidate)
        moves = (move for is_hurt, move in self._moves[candidate] if is_hurt == hurt)
        return [move for move in moves if (move.attribute, move.group) != pair.key]

    def _significant_moves(self, candidate: Candidate) -> list[tuple[bool, Harm]]:
        """A group is hurt by falling further behind; a reference, by passing the threshold."""
        terms, moves = self.terms, []
        pairs = [pair for pair in terms.everyone_else if self.rows.can_compare(pair)]
        p_values = holm([self.improvement(candidate, pair).p for pair in pairs])
        for pair in (pair for pair, p in zip(pairs, p_values, strict=True) if p < ALPHA):
            for side, ceiling in (pair, 1), (pair.reversed, terms.threshold):
                before, after = (self.trials[v].ratio(side).value for v in (CURRENT, candidate))
                move = Harm(*side, before, after, after < terms.threshold)
                if after < ceiling and after <= min(before, 1) - terms.limits.harm:
                    moves.append((True, move))
                elif before < ceiling and after >= before + terms.limits.harm:
                    moves.append((False, move))
        return moves

    def best(self, pair: Pair, among: Sequence[Candidate] | None = None) -> Candidate | None:
        """Of those with nothing against them. One that reaches the threshold comes first, then one
        with no penalty, then one whose cost is a standard error within the limits."""
        able = [v for v in among or self.changes if not self.objections(v, pair, tests=False)]

        def rank(candidate: Candidate) -> tuple[bool, bool, bool]:
            reaches = self.parity(candidate, pair) >= self.terms.threshold
            is_sure = not self.cost_objections(candidate, pair, errors=1)
            return reaches, candidate.change != "penalty", is_sure

        ranks = {candidate: rank(candidate) for candidate in able}
        return self.narrowest(pair, [v for v in able if ranks[v] == max(ranks.values())])

    def nearest_miss(self, pair: Pair, among: Sequence[Candidate]) -> Candidate | None:
        """The one that gains the most for what it costs."""

        def value_for_cost(candidate: Candidate) -> float:
            costs = self.costs(candidate, self.yardstick(candidate, pair)).values()
            lost = max(
                (-cost.value for cost in costs), default=1 - self.trials[candidate].agreement
            )
            return self.gain(candidate, pair) / max(lost, self.terms.limits.auc, 1e-3)

        return max(among, key=value_for_cost, default=None)

    def narrowest(self, pair: Pair, among: Sequence[Candidate]) -> Candidate | None:
        """The simplest of those that are as good as any for this group, and then for all."""
        for pairs in [pair], self.terms.targets:
            merit = {v: sum(self._merit(v, p) for p in pairs) / len(pairs) for v in among}
            among = [v for v in among if merit[v] >= max(merit.values()) - AS_GOOD]
        return min(among, key=lambda v: (v.complexity, -self.parity(v, pair)), default=None)

    def _merit(self, candidate: Candidate, pair: Pair) -> float:
        """A penalty is taken no further than is needed to be clear of the threshold."""
        clear = self.terms.threshold + self.terms.limits.improvement + AS_GOOD
        return min(self.parity(candidate, pair), clear if candidate.change == "penalty" else 1)
