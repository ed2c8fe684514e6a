"""What each library has to provide. `wrapper.py` makes a `Model` of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from auditor.arrays import Floats, Ints
from auditor.errors import InputError
from auditor.labels import as_label
from auditor.models.columns import Column, Feed
from auditor.schema.model import Assumption

TREE_SHAP = "tree (path-dependent)"

# About how many rows the permutation sampler scores to explain one.
_SAMPLED_ROWS = 1_200
# What it costs to build and pass a row, in steps down a tree.
_STEPS_TO_PASS_A_ROW = 100


@dataclass(frozen=True)
class Contributions:
    """SHAP values as a library gives them: unchecked, and not yet signed towards favourable."""

    method: str
    units: Literal["log-odds", "probability", "score"]
    baseline: Floats
    """By output: one for each class, or only one, which is the second class's or the number's."""
    values: Floats
    """Rows by outputs by columns."""
    steps_a_row: float = 0

    @classmethod
    def of_booster(
        cls, table: Any, outputs: int, steps: float, *, classifies: bool
    ) -> "Contributions":
        """From the layout that the boosting libraries share: the baseline in a last column."""
        table = np.asarray(table, np.float64).reshape(len(table), outputs, -1)
        units: Literal["log-odds", "score"] = "log-odds" if classifies else "score"
        return cls(TREE_SHAP, units, table[0, :, -1], table[:, :, :-1], steps)


def additive(terms: Floats, background: Floats, intercept: float) -> Contributions:
    """Exact SHAP for a sum of one term an input: each term less its mean in the background."""
    centre = background.mean(axis=0)
    baseline = np.array([intercept + centre.sum()])
    return Contributions("linear", "score", baseline, (terms - centre)[:, None, :])


@dataclass(frozen=True)
class Unstored:
    """`model.missing` and `model.offset`. None is unstated; NaN and "" state that there is none."""

    missing: float | None = None
    offset: str | None = None

    def refuse(self, where: str) -> None:
        """For a model on which they would have no effect."""
        for key, models in ("missing", "a booster"), ("offset", "a booster or statsmodels results"):
            if getattr(self, key) is not None:
                raise InputError(
                    f"{where}: `model.{key}` is only for {models}, outside any Pipeline. Remove "
                    "it, or apply it in a `model.function`."
                )


class Adapter(ABC):
    """A fitted model, taking its input in the library's own form."""

    gives: Literal["probabilities", "margins", "labels", "number"]
    classes: tuple[str, ...] = ()
    cut: float | None = None
    """The second class's score at which the model's own choice changes, if there is one."""
    assumed: tuple[Assumption, ...] = ()

    def fed(
        self, columns: list[Column], unstored: Unstored, where: str, *, named: bool
    ) -> "tuple[Adapter, Feed]":
        """Itself as the whole model, and how the table's columns reach it: by default, a frame.

        `named` is False where the columns' names and order come from `data.features`.
        """
        unstored.refuse(where)
        return self, Feed(columns, named=True)

    def prepare(self, x: Any) -> Any:
        """Work that the methods below share. Their `x` and `background` have been through it."""
        return x

    @abstractmethod
    def scores(self, x: Any) -> Any:
        """Rows by classes, or one number a row, in the library's own precision."""

    def choose(self, x: Any, scores: Any) -> Ints:
        """The position of the class that the model itself predicts."""
        if scores.shape[1] == 2:
            return (scores[:, 1] > scores[:, 0]).astype(np.int64)
        return scores.argmax(axis=1)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        """Exact SHAP, unless sampling would be quicker."""
        return None

    def check_reading(self, x: Any) -> None:  # noqa: B027
        """Raise an `InputError` if the model shows that these rows, unprepared, are misread."""

    def _classifies(self, classes: Iterable[Any]) -> None:
        """Declare a model that gives each class's probability and predicts the likeliest."""
        self.gives = "probabilities"
        self.classes = class_labels(classes)
        self.cut = 0.5 if len(self.classes) == 2 else None


def class_labels(classes: Iterable[Any]) -> tuple[str, ...]:
    return tuple(as_label(label) for label in np.asarray(classes).tolist())


def by_class(probabilities: Any) -> Any:
    """Boosters give only the second class's probability when there are two."""
    if probabilities.ndim == 2:
        return probabilities
    return np.column_stack([1 - probabilities, probabilities])


def tree_shap_steps(leaves: Iterable[int], *, step_cost: float) -> float | None:
    """TreeSHAP costs a tree its leaves × depth² a row, where scoring costs only its depth.

    `step_cost` is a library's measured time for a step of the first over a step of the second.
    None where sampling is quicker.
    """
    sizes = np.fromiter(leaves, np.float64)
    depths = np.log2(sizes) + 1
    exact = float(step_cost * (sizes * depths**2).sum())
    return exact if exact <= _SAMPLED_ROWS * (depths.sum() + _STEPS_TO_PASS_A_ROW) else None


def library_of(thing: object) -> str:
    """The package that defines its very class: a user's subclass may predict differently."""
    return type(thing).__module__.partition(".")[0]
