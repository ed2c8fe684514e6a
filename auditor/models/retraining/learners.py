"""The two ways to train a version of a model, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from auditor.arrays import Floats
from auditor.data.features import Decoder, Feature
from auditor.labels import as_label
from auditor.models.adapters.base import class_labels
from auditor.models.adapters.sklearn_columns import Tracer, input_names
from auditor.models.base import Model
from auditor.models.columns import Feed
from auditor.models.retraining.cloning import (
    Cloner,
    Settings,
    Untrainable,
    last_step,
    simpler_settings,
)

MOST_LEVELS = 250
# Rarer levels are left out, as they teach nothing and might name someone in a saved model.
FEWEST_IN_A_LEVEL = 10
_LINEAR = ("Logistic", "Linear", "Ridge", "Lasso", "ElasticNet", "SGD", "GaussianNB", "Bernoulli")
_HISTOGRAM = ("HistGradient", "XGB", "LGBM", "DecisionTree")
# Their cost grows with the square of the rows or worse, and they keep rows when fitted.
KEEPS_ROWS = ("SVC", "SVR", "NuSV", "GaussianProcess", "KNeighbors", "Radius", "KernelRidge", "KNN")
MOST_ROWS_TO_KEEP = 3_000


@dataclass(frozen=True)
class Output:
    """What a trained version gives. It is of the same sort as today's model."""

    classes: tuple[Any, Any] | None
    """The unfavourable and the favourable class; None for a number."""
    direction: int = 1

    def target(self, favourable: Floats) -> Any:
        """From 0 and 1, or from a number that is better when higher."""
        if self.classes:
            return np.array(self.classes)[favourable.astype(np.int64)]
        is_yes_or_no = np.isin(favourable, (0, 1)).all()
        return self.direction * favourable + (is_yes_or_no and self.direction < 0)

    def scores(self, fitted: Any, table: pd.DataFrame) -> Floats:
        """Higher is favourable."""
        if not self.classes:
            return self.direction * np.ravel(fitted.predict(table)).astype(np.float64)
        favoured = list(fitted.classes_).index(self.classes[1])
        if hasattr(fitted, "predict_proba"):
            return np.asarray(fitted.predict_proba(table), np.float64)[:, favoured]
        return (2 * favoured - 1) * np.asarray(fitted.decision_function(table), np.float64)


class Learner(ABC):
    """Columns are positions among the model's inputs."""

    kind: Literal["own", "reference"]
    name: str

    def __init__(self, features: Sequence[Feature], output: Output, seed: int) -> None:
        self.output, self.seed = output, seed
        self._is_label = [feature.levels is not None for feature in features]

    @abstractmethod
    def table(self, features: Sequence[Feature], x: Floats) -> pd.DataFrame:
        """The model's inputs, as the trained versions take them."""

    @abstractmethod
    def unfitted(self, table: pd.DataFrame, dropped: Collection[int]) -> Any: ...

    @abstractmethod
    def rows_for(self, cells: int) -> int:
        """How many rows take about as long as `cells` take a histogram booster."""

    def is_portable(self, dropped: Collection[int]) -> bool:
        """Whether a trained version can be given the user's table as it is."""
        return True

    def simpler_settings(self, table: pd.DataFrame) -> list[Settings]:
        return simpler_settings(self.unfitted(table, ()))

    def fit(
        self, table: pd.DataFrame, favourable: Floats, dropped: Collection[int], settings: Settings
    ) -> Any:
        estimator = self.unfitted(table, dropped)
        last_step(estimator).set_params(**dict(settings))
        return estimator.fit(without(table, dropped), self.output.target(favourable))

    def booster(
        self, table: pd.DataFrame, dropped: Collection[int], *, classifies: bool, trees: int
    ) -> Any:
        """Histogram gradient boosting on whatever of the table is a number or a label."""
        from sklearn import ensemble
        from sklearn.compose import ColumnTransformer
        from sklearn.pipeline import Pipeline
        from sklearn.preprocessing import OrdinalEncoder

        levels, numbers = {}, []
        for position, (name, column) in enumerate(table.items()):
            if position in dropped:
                continue
            if self._is_label[position]:
                counts = column.value_counts().head(MOST_LEVELS)
                if common := sorted(counts.index[counts >= FEWEST_IN_A_LEVEL]):
                    levels[name] = common
            elif pd.api.types.is_numeric_dtype(column) and column.notna().any():
                numbers.append(name)
        if not (levels or numbers):
            raise Untrainable
        encoder = OrdinalEncoder(
            categories=list(levels.values()),
            handle_unknown="use_encoded_value",
            unknown_value=np.nan,
        )
        columns = [("labels", encoder, list(levels)), ("numbers", "passthrough", numbers)]
        trees_of = f"HistGradientBoosting{'Classifier' if classifies else 'Regressor'}"
        learner = getattr(ensemble, trees_of)(
            max_iter=trees,
            learning_rate=min(0.3, 8 / trees),
            max_leaf_nodes=int(np.clip(np.sqrt(len(table)) / 8, 4, 24)),
            min_samples_leaf=int(np.clip(len(table) // 50, 3, 30)),
            l2_regularization=10.0 if len(table) > 500 else 1.0,
            max_bins=255,
            categorical_features=list(range(len(levels))) or None,
            early_stopping=False,
            random_state=self.seed,
        )
        return Pipeline([("columns", ColumnTransformer(columns)), ("trees", learner)])


def without(table: pd.DataFrame, dropped: Collection[int]) -> pd.DataFrame:
    return table.iloc[:, [i for i in range(table.shape[1]) if i not in dropped]]


class OwnLearner(Learner):
    """Copies of the user's estimator. Raises `Untrainable` where there can be none."""

    kind = "own"

    def __init__(self, model: Model, features: Sequence[Feature], seed: int) -> None:
        fitted: Any = model.estimator
        if not (hasattr(fitted, "get_params") and hasattr(fitted, "fit")):
            raise Untrainable
        classes = own_classes(model)
        has_scores = hasattr(fitted, "predict_proba") or hasattr(fitted, "decision_function")
        if model.description.favourable and not (classes and has_scores):
            raise Untrainable
        super().__init__(features, Output(classes, model.description.direction), seed)
        self._fitted, self._names = fitted, input_names(fitted, "the model") or ()
        columns = Tracer(self._names, "the model").columns(fitted)
        self._used = [position for position, column in enumerate(columns) if column.used]
        if len(self._used) != len(features):
            raise Untrainable
        self._feed = Feed([columns[position] for position in self._used], named=True)
        is_named = all(isinstance(name, str) for name in self._names)
        self._heads = [
            self._names[position] if is_named else feature.name
            for position, feature in zip(self._used, features, strict=True)
        ]
        self.name = type(last_step(self._copy(()))).__name__

    def table(self, features: Sequence[Feature], x: Floats) -> pd.DataFrame:
        fed = self._feed(Decoder(features)(x), [feature.name for feature in features])
        return fed.set_axis(self._heads, axis=1)

    def unfitted(self, table: pd.DataFrame, dropped: Collection[int]) -> Any:
        return self._copy(dropped)

    def _copy(self, dropped: Collection[int]) -> Any:
        kept = {position for i, position in enumerate(self._used) if i not in dropped}
        absent = set(range(len(self._names))) - kept
        try:
            return Cloner(self._names, absent, self.seed)(self._fitted)
        except (TypeError, ValueError, RuntimeError, AttributeError) as error:
            # What `clone` and `set_params` raise for a class that breaks their conventions.
            raise Untrainable from error

    def rows_for(self, cells: int) -> int:
        if self.name.startswith(KEEPS_ROWS):
            return MOST_ROWS_TO_KEEP
        pace = (
            4 if self.name.startswith(_LINEAR) else 1 if self.name.startswith(_HISTOGRAM) else 0.2
        )
        return int(pace * cells / len(self._used))


class ReferenceLearner(Learner):
    """For a model that cannot be trained again: a function, an ONNX file, a booster's own file."""

    kind = "reference"

    def __init__(self, model: Model, features: Sequence[Feature], seed: int, trees: int) -> None:
        about = model.description
        classes = own_classes(model)
        if classes is None and about.favourable:
            classes = _with_its_opposite(about.favourable[0])
        super().__init__(features, Output(classes, about.direction), seed)
        self.name = f"HistGradientBoosting{'Classifier' if classes else 'Regressor'}"
        self._trees, self._heads = trees, [feature.name for feature in features]
        self._converted: set[int] = set()

    def table(self, features: Sequence[Feature], x: Floats) -> pd.DataFrame:
        columns = {}
        for position, (_, cells) in enumerate(Decoder(features)(x).items()):
            column: Any = cells
            if self._is_label[position]:
                column = cells.astype(object).where(cells.notna(), np.nan)
                if pd.api.types.infer_dtype(column).startswith("mixed"):
                    self._converted.add(position)
                    column = column.map(as_label, na_action="ignore")
            elif pd.api.types.is_numeric_dtype(cells):
                column = cells.to_numpy(np.float64, na_value=np.nan)
            else:
                # A date, or an amount written as text.
                self._converted.add(position)
                column = x[:, position]
            columns[self._heads[position]] = column
        return pd.DataFrame(columns)

    def unfitted(self, table: pd.DataFrame, dropped: Collection[int]) -> Any:
        return self.booster(table, dropped, classifies=bool(self.output.classes), trees=self._trees)

    def rows_for(self, cells: int) -> int:
        return cells // 2 // len(self._heads)

    def is_portable(self, dropped: Collection[int]) -> bool:
        return self._converted <= set(dropped)


def own_classes(model: Model) -> tuple[Any, Any] | None:
    """Those of a classifier with two, the favourable one last."""
    classes = list(getattr(model.estimator, "classes_", ()))
    favoured = [label in model.description.favourable for label in class_labels(classes)]
    if sorted(favoured) != [False, True]:
        return None
    return classes[favoured.index(False)], classes[favoured.index(True)]


def _with_its_opposite(favourable: str) -> tuple[Any, Any]:
    """For a model that does not tell its other class, or has several."""
    if favourable in ("0", "1"):
        return 1 - int(favourable), int(favourable)
    return f"not {favourable}", favourable
