"""What an untrusted skops file may hold, and where. It is fixed: a file cannot add to it."""

import re
from functools import partial
from inspect import isroutine

import numpy as np


def _names(by_module: dict[str, str]) -> frozenset[str]:
    return frozenset(f"{module}.{x}" for module, names in by_module.items() for x in names.split())


# Beyond scikit-learn's public estimators, which skops lists itself.
_DATA = _names(
    {
        "catboost.core": "CatBoostClassifier CatBoostRegressor",
        "lightgbm.basic": "Booster",
        "lightgbm.sklearn": "LGBMClassifier LGBMRegressor",
        "scipy.interpolate._bsplines": "BSpline _BSpline",
        "sklearn._loss.loss": "HalfTweedieLoss HalfTweedieLossIdentity",
        "sklearn.calibration": "_CalibratedClassifier _SigmoidCalibration _TemperatureScaling",
        "sklearn.compose._column_transformer": "make_column_selector _RemainderColsList",
        "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
        "sklearn.gaussian_process._gpc": "_BinaryGaussianProcessClassifierLaplace",
        "sklearn.gaussian_process.kernels": "ConstantKernel Matern Product RBF Sum WhiteKernel",
        "sklearn.impute._iterative": "IterativeImputer",
        "sklearn.model_selection._search_successive_halving": (
            "HalvingGridSearchCV HalvingRandomSearchCV"
        ),
        "sklearn.metrics._dist_metrics": "EuclideanDistance64 ManhattanDistance64",
        "sklearn.model_selection._split": (
            "GroupKFold KFold RepeatedKFold RepeatedStratifiedKFold ShuffleSplit "
            "StratifiedGroupKFold StratifiedKFold StratifiedShuffleSplit TimeSeriesSplit"
        ),
        "sklearn.neighbors._ball_tree": "BallTree",
        "sklearn.neighbors._kd_tree": "KDTree",
        "sklearn.neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
        "sklearn.utils._metadata_requests": "MetadataRequest MethodMetadataRequest",
        "xgboost.core": "Booster",
        "xgboost.sklearn": "XGBClassifier XGBRegressor XGBRFClassifier XGBRFRegressor",
    }
)
ARRAY_CHECK = "sklearn.utils.validation.check_array"
# Arithmetic on arrays: none opens, imports or calls anything that its arguments name.
_PURE = _names(
    {
        "numpy": "clip mean nan_to_num",
        "scipy._lib.array_api_compat.numpy._aliases": "asarray",
        "sklearn.feature_selection._mutual_info": "mutual_info_classif mutual_info_regression",
        "sklearn.feature_selection._univariate_selection": "chi2 f_classif f_regression",
        "sklearn.utils.validation": "check_array",
    }
)
_UFUNCS = re.compile(
    "absolute|arcsinh|arctan|cbrt|ceil|cos|exp|exp2|expit|expm1|floor|isnan|log|log10|log1p|log2|"
    "logit|negative|reciprocal|rint|sign|sin|sqrt|square|tanh"
)
# A search keeps what it was scored with. Predicting never calls it, so it may stay in that place.
_SCORERS = _names(
    {
        "sklearn.metrics._scorer": "_CurveScorer _MultimetricScorer _PassthroughScorer _Scorer",
        "sklearn.model_selection._classification_threshold": "_CurveScorer",  # In 1.5.
    }
)
_METRICS = _names(
    {
        "sklearn.metrics._classification": (
            "accuracy_score balanced_accuracy_score brier_score_loss cohen_kappa_score f1_score "
            "fbeta_score jaccard_score log_loss matthews_corrcoef precision_score recall_score"
        ),
        "sklearn.metrics._ranking": "average_precision_score roc_auc_score",
        "sklearn.metrics._regression": (
            "mean_absolute_error mean_squared_error r2_score root_mean_squared_error"
        ),
    }
)
_SCORING_SLOTS = ("scoring", "scorer_", "_scorers", "_curve_scorer", "_score_func", "owner")

_VALUE_TYPES = _names(
    {"builtins": "bool float int list object str tuple", "collections": "OrderedDict"}
)
# Containers are built by calling the class that the node names.
_CONTAINERS = {
    "DictNode": {"builtins.dict", "collections.OrderedDict", "sklearn.utils._bunch.Bunch"},
    "DefaultDictNode": {"collections.defaultdict"},
    "ListNode": {"builtins.list"},
    "SetNode": {"builtins.set"},
    "TupleNode": {"builtins.tuple", "sklearn.impute._iterative._ImputerTriplet"},
    "ConstructorFromReduceNode": {"builtins.range"},
    "SliceNode": {"builtins.slice"},
    "BytesNode": {"builtins.bytes", "numpy.bytes_"},
    "BytearrayNode": {"builtins.bytearray"},
    "DTypeNode": {"numpy.dtype"},
    "PartialNode": {"functools.partial"},
    "RandomStateNode": {"numpy.random.mtrand.RandomState"},
    "RandomGeneratorNode": {"numpy.random._generator.Generator"},
    "TreeNode": {"sklearn.tree._tree.Tree"},
}
_SPARSE = frozenset(
    f"scipy.sparse._{form}.{form}_{kind}" for form in ("csr", "csc") for kind in ("matrix", "array")
)
NAMES = frozenset({"numpy.number"}).union(
    _DATA, _PURE, _SCORERS, _METRICS, _VALUE_TYPES, _SPARSE, *_CONTAINERS.values()
)

_RESPONSES = ("predict", "predict_proba", "predict_log_proba", "decision_function")
METHODS = (*_RESPONSES, "transform", "inverse_transform", "fit", "fit_transform", "score")
# Text that an estimator takes for the name of a method to call, or of a file to read.
_CHOICES = {
    "stack_method_": (*_RESPONSES, "drop"),
    "stack_method": (*_RESPONSES, "auto"),
    "response_method": (*_RESPONSES, "auto"),
    "_response_method": (*_RESPONSES, "auto"),
    "chain_method": _RESPONSES,
    "chain_method_": _RESPONSES,
    "input": ("content",),
}


def _is_numpy_type(name: str) -> bool:
    found = vars(np).get(name.removeprefix("numpy.")) if name.startswith("numpy.") else None
    return isinstance(found, type) and issubclass(found, np.generic)


def may_load(loader: str, name: str, *, on_skops_list: bool) -> bool:
    """Whether this loader may be given this name. A loader that is not known here may not."""
    match loader:
        case "JsonNode" | "SparseMatrixNode" | "MaskedArrayNode":
            return True  # These make no use of the name.
        case "ObjectNode":
            return name in _DATA | _SCORERS or (on_skops_list and name.startswith("sklearn."))
        case "LossNode":
            return on_skops_list and name not in NAMES
        case "FunctionNode":
            is_ufunc = on_skops_list and bool(_UFUNCS.fullmatch(name.rpartition(".")[2]))
            return is_ufunc or name in _PURE | _METRICS
        case "TypeNode":
            return name in _VALUE_TYPES or _is_numpy_type(name)
        case "NdArrayNode":
            return name == "numpy.ndarray" or _is_numpy_type(name)
    return name in _CONTAINERS.get(loader, ())


def is_named(value: object) -> bool:
    """A class or a function: a file gives only its name, and no state."""
    return isinstance(value, type | np.ufunc) or isroutine(value)


def may_stand_in(slot: str, value: object) -> bool:
    """Whether an object may keep this value under this attribute."""
    if slot in _CHOICES and value is not None:
        return isinstance(value, str) and value in _CHOICES[slot]
    kind = value if is_named(value) else type(value)
    name = f"{getattr(kind, '__module__', '')}.{getattr(kind, '__name__', '')}"
    if name in _SCORERS | _METRICS:
        return slot in _SCORING_SLOTS
    if slot in ("func", "inverse_func") and value is not None:
        return isinstance(value, partial) or (is_named(value) and not isinstance(value, type))
    return True
