"""XGBoost boosters and their scikit-learn wrappers."""

import codecs
import json
import re
from collections.abc import Hashable
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from scipy.special import expit, logit, softmax

from auditor.arrays import Floats, Ints
from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, by_class, tree_shap_steps
from auditor.models.adapters.boosters import BoosterAdapter
from auditor.models.adapters.cover import TREES_READ, Trees
from auditor.models.base import ModelSettings
from auditor.models.columns import Column

_PROBABILITIES = ("binary:logistic", "multi:softprob", "multi:softmax")
# These put a link between the trees' sum and the number that they predict.
_LINKED = ("reg:logistic", "reg:gamma", "reg:tweedie", "count:", "survival:", "binary:hinge")
_LOGISTIC = ("binary:logistic", "reg:logistic")
_LOG_LINKED = ("count:poisson", "reg:gamma", "reg:tweedie")


def load(path: Path, trust: bool) -> object:
    # From bytes, since XGBoost would choose its parser by the file's extension.
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip()
    booster = xgboost.Booster(model_file=bytearray(content))
    # Loading forgets the file's version. From 3.1 on, the intercept is written as a list.
    if not re.search(rb"base_score.{1,12}\[", content, re.DOTALL):
        booster.set_attr(saved_before="3.1")
    return booster


def _booster_of(model: Any) -> Any:
    return model.get_booster() if isinstance(model, xgboost.XGBModel) else model


def adapter_for(model: Any, settings: ModelSettings) -> Adapter | None:
    adapter = XGBoostAdapter(model)
    return None if hasattr(model, "classes_") and not adapter.classes else adapter


class XGBoostAdapter(BoosterAdapter):
    def __init__(self, model: Any) -> None:
        self._booster = _booster_of(model)
        self._learner = learner = json.loads(self._booster.save_config())["learner"]
        self._objective = learner["objective"]["name"]
        self._linear = learner["gradient_booster"]["name"] == "gblinear"
        self._outputs = max(1, int(learner["learner_model_param"]["num_class"]))
        self.missing = np.nan if getattr(model, "missing", None) is None else model.missing
        # A Booster ignores where early stopping ended. Its wrapper does not, and signs its files.
        wrapper = self._booster.attr("scikit_learn") or ""
        stops = (wrapper or isinstance(model, xgboost.XGBModel)) and not self._linear
        best = self._booster.attr("best_iteration") if stops else None
        self._trees = (0, 0 if best is None else int(best) + 1)
        self.gives = "number"
        regresses = isinstance(model, xgboost.XGBRegressor) or "regressor" in wrapper
        if self._objective in _PROBABILITIES and not regresses:
            self._classifies(range(max(2, self._outputs)))

    def scores(self, x: Any, offset: Floats | None = None) -> Any:
        margins = self._objective == "multi:softmax"
        if self._linear:
            found = self._from_matrix(x, offset, output_margin=margins)
        else:
            found = self._booster.inplace_predict(
                x,
                iteration_range=self._trees,
                predict_type="margin" if margins else "value",
                missing=self.missing,
                base_margin=offset,
                validate_features=False,
            )
        if self.gives == "number":
            return found
        if found.ndim == 2 and self._outputs == 1:
            return found[:, :0]  # Several labels at once: its columns are not classes.
        return softmax(found, axis=1) if margins else by_class(found)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        if self._linear or self._outputs > 2 or self._objective.startswith(_LINKED):
            return None
        steps = tree_shap_steps(self._leaves, step_cost=1.3)
        if steps is None:
            return None
        table = self._from_matrix(x, pred_contribs=True)
        return Contributions.of_booster(table, self._outputs, steps, classifies=bool(self.classes))

    @cached_property
    def _leaves(self) -> list[int]:
        used = self._booster[: self._trees[1]] if self._trees[1] else self._booster
        return [tree.count("leaf=") for tree in used.get_dump()]

    def _from_matrix(self, x: Any, offset: Floats | None = None, **options: bool) -> Any:
        return self._booster.predict(
            self._matrix(x, offset), iteration_range=self._trees, validate_features=False, **options
        )

    def _matrix(self, x: Any, offset: Floats | None = None) -> Any:
        types = self._booster.feature_types if isinstance(x, np.ndarray) else None
        return xgboost.DMatrix(
            x,
            missing=self.missing,
            base_margin=offset,
            feature_types=types,
            enable_categorical=True,
        )

    def margin_without_offset(self) -> float:
        """An offset takes the place of the intercept, which is stored on the prediction's scale."""
        base = float(self._learner["learner_model_param"]["base_score"].strip("[]").split(",")[0])
        if self._objective in _LOGISTIC:
            return float(logit(base))
        return float(np.log(base)) if self._objective in _LOG_LINKED else base

    @cached_property
    def _first(self) -> tuple[Any, list[dict[str, Any]]]:
        """The first rounds as a booster, and its trees."""
        rounds = min(max(1, TREES_READ // self._outputs), self._booster.num_boosted_rounds())
        if self._linear or not rounds:
            return None, []
        first = self._booster[:rounds]
        return first, _stored_model(first)["trees"][:TREES_READ]

    def first_trees(self) -> Trees | None:
        first, trees = self._first
        if not trees or any(
            len(t.get("sum_hessian", ())) != len(t["left_children"]) for t in trees
        ):
            return None
        inner = [np.array(tree["left_children"]) >= 0 for tree in trees]

        def at_splits(key: str) -> Any:
            return np.concatenate([np.array(t[key])[i] for t, i in zip(trees, inner, strict=True)])

        # Where training had no gaps, the default direction is always the same one.
        columns, left = at_splits("split_indices"), at_splits("default_left").astype(bool)
        width = first.num_features()
        highest = np.full(width, -np.inf)
        np.fmax.at(highest, columns, at_splits("split_conditions"))
        return Trees(
            [np.where(i, 0, t["sum_hessian"]) for t, i in zip(trees, inner, strict=True)],
            lambda x: first.predict(self._matrix(x), pred_leaf=True, validate_features=False),
            np.bincount(columns, minlength=width),
            np.isin(range(width), columns[left]),
            self._hessians,
            highest,
        )

    def _hessians(self, leaves: Ints) -> Floats:
        """Cover is a sum of hessians, which depend on what the earlier trees made of a row."""
        trees = self._first[1]
        if self._objective not in (*_LOGISTIC, "count:poisson"):
            return np.ones(leaves.shape)
        steps = np.column_stack(
            [np.take(tree["split_conditions"], leaves[:, i]) for i, tree in enumerate(trees)]
        )
        together = max(1, len(trees) // self._first[0].num_boosted_rounds())
        before = (steps.cumsum(axis=1) - steps)[:, np.arange(len(trees)) // together * together]
        margin = self.margin_without_offset() + before
        return expit(margin) * expit(-margin) if self._objective in _LOGISTIC else np.exp(margin)

    def shows_an_offset(self) -> bool:
        """The fitted intercept leaves the first root nothing to correct, unless an offset took its
        place. Sampling rows moves every root a little, so the later ones give the scale of chance.
        """
        trees = self._first[1]
        fitted = self._learner["learner_model_param"].get("boost_from_average") == "1"
        loss = self._learner["objective"].get("reg_loss_param", {})
        usual = self._objective in ("reg:squarederror", *_LOGISTIC, *_LOG_LINKED)
        if not (fitted and usual and float(loss.get("scale_pos_weight", 1)) == 1):
            return False
        if len(trees) < 10:
            return False
        roots = np.array([tree["base_weights"][0] for tree in trees])
        if self._may_be_older(roots[0]):
            return False
        # Each tree makes up a part of what is lacking, where chance would jump about.
        with np.errstate(all="ignore"):
            if not (np.abs(roots[1:4] / roots[:3] - 0.75) < 0.45).all():
                return False
        chance = np.median(np.abs(np.diff(roots, 2)))
        return bool(abs(roots[0]) > max(5 * chance, 0.02 * np.std(trees[0]["base_weights"])))

    def _may_be_older(self, root: float) -> bool:
        """XGBoost 1 started from ½, and XGBoost 2 took one Newton step towards the intercept."""
        start = self.margin_without_offset()
        if self._objective not in _LOGISTIC:
            stepped = self._objective in _LOG_LINKED and self._booster.attr("saved_before")
            return bool(stepped) or bool(np.isclose(start, [0.5, np.log(0.5)]).any())
        left_over = (start / 4 + 0.5 - expit(start)) / (expit(start) * expit(-start))
        return start == 0 or bool(np.isclose(root, left_over, rtol=0.25, atol=0.02))


def columns_of(model: Any, where: str) -> list[Column]:
    """Named by position where the model has no names."""
    booster = _booster_of(model)
    names = booster.feature_names or range(booster.num_features())
    types = booster.feature_types or ()
    columns = [Column(name, "number") for name in names]
    if "c" not in types:
        return columns
    stored = _stored_model(booster).get("cats", {}).get("enc")
    for i in (i for i, kind in enumerate(types) if kind == "c"):
        if stored:
            columns[i] = _label_column(names[i], stored[i], where)
        elif booster.feature_names:
            raise InputError(
                f"{where}: the model does not record the categories of {names[i]!r}, only their "
                "codes. Train it on a DataFrame with XGBoost 3.1 or later, or wrap it in a "
                "`model.function` that restores the categories."
            )
    return columns


def _stored_model(booster: Any) -> Any:
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    return trees.get("gbtree", trees)["model"]


def _label_column(name: Hashable, stored: dict[str, Any], where: str) -> Column:
    levels = stored["values"]
    if "offsets" in stored:
        data = bytes(value % 256 for value in levels)
        if not data.isascii() and tuple(map(int, xgboost.__version__.split(".")[:2])) < (3, 4):
            raise InputError(
                f"{where}: XGBoost {xgboost.__version__} cuts short categories that are not ASCII, "
                f"as those of {name!r} are. Upgrade to XGBoost 3.4 and train again, or wrap the "
                "model in a `model.function` that restores the categories."
            )
        levels = [data[a:b].decode(errors="replace") for a, b in pairwise(stored["offsets"])]
    return Column(name, "label", tuple(levels), "category", refuses_unseen=True)
