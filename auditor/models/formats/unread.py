"""Names the forms of model that auditor does not read, and says what to do with each."""

import re
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from auditor.errors import InputError

_WRAP = "score it in a `model.function`, or record its scores in the table as `data.score`."
_EXPORT = f"Export it to ONNX, or {_WRAP}"
_RECORD = "Record its scores in the table, and name that column as `data.score`."
_RESAVE = "Save it again with XGBoost's `save_model`, as JSON or UBJSON."

# Patterns for the start of a file, for the names within an archive or a folder, and for the suffix.
_BY_CONTENT = (
    (rb".*<(\w+:)?PMML", "a PMML file", f"If it is a scorecard, give its points table. Or {_WRAP}"),
    (rb"\x89HDF", "an HDF5 file, as Keras saves", _EXPORT),
    (rb"....TFL3", "a TensorFlow Lite model", _EXPORT),
    (rb".{8}\{\".*data_offsets", "a safetensors file, which holds only weights", _EXPORT),
    (rb"RD[AX]\d\n|X\n\x00\x00", "an R object", _RECORD),
    (rb"binf|.{130,150}(binary|reg|multi|count):", "XGBoost's old binary format", _RESAVE),
    (rb'booster\[0\]|0:\[|\[\s*\{\s*"nodeid"', "a dump of XGBoost's trees", _RESAVE),
    (
        rb'\s*\{.*"tree_info"|\s*\{\s*"name": "tree"',
        "a dump of LightGBM's trees",
        "Use `save_model`.",
    ),
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself: git lfs pull"),
    (rb"artifact_path:|flavors:", "the index of an MLflow model", "Give its folder."),
    (rb"PAR1", "a Parquet table", "Give it as `data.path`."),
)
_BY_MEMBER = (
    (r"(.*/)?data\.pkl", "a PyTorch file", _EXPORT),
    (r"model\.weights\.h5", "a Keras model", _EXPORT),
    (r"saved_model\.pb", "a TensorFlow SavedModel", _EXPORT),
    (r"model\.ini", "an H2O MOJO", _RECORD),
    (r"stages|metadata/part-\d+", "a Spark ML model", _RECORD),
    (r".*/MLmodel", "a holder of an MLflow model", "Give the unpacked folder with MLmodel in it."),
)
_BY_SUFFIX = (
    (r"\.py", "Python source", "Name the function in it: `model.function: module:function`."),
    (r"\.ipynb", "a notebook", "Save the fitted model from it, and give that file."),
    (r"\.(rds|rda|rdata|r)", "an R file", _RECORD),
    (r"\.(sas|sas7bdat|sasast|astore)", "a SAS file", _RECORD),
    (r"\.sql", "SQL", _RECORD),
)
_LIVE = {
    "builtins": "Give the fitted model itself, its path, or a function that takes a DataFrame.",
    "torch": _EXPORT,
    "tensorflow": _EXPORT,
    "pyspark": _RECORD,
    "h2o": _RECORD,
}


def named_form(path: Path, start: bytes = b"") -> InputError | None:
    """The refusal of a file or folder whose form is known by name."""
    members = []
    if path.is_dir():
        found = (*path.glob("*"), *path.glob("*/MLmodel"))
        members = [member.relative_to(path).as_posix() for member in found]
    elif is_zipfile(path):
        with ZipFile(path) as archive:
            members = archive.namelist()
    known = (
        *(entry for entry in _BY_CONTENT if re.match(entry[0], start, re.DOTALL)),
        *(entry for entry in _BY_MEMBER if any(re.fullmatch(entry[0], x) for x in members)),
        *(entry for entry in _BY_SUFFIX if re.fullmatch(entry[0], path.suffix.lower())),
    )
    for _, form, remedy in known:
        return InputError(f"{path}: this is {form}, which auditor does not read. {remedy}")
    return None


def unread_file(path: Path, start: bytes = b"") -> InputError:
    form = (
        "a folder with no MLmodel file" if path.is_dir() else "not a model file that auditor reads"
    )
    return named_form(path, start) or InputError(
        f"{path}: this is {form}. Give a skops or ONNX file, a booster's own file (`save_model`), "
        "an MLflow folder, or a points table with columns for feature, bin and points. Or "
        f"{_WRAP}"
    )


def refuse_unread_object(model: object, where: str, *, predicts: bool) -> None:
    """A network is callable, but takes tensors, not a table."""
    homes = [base.__module__.partition(".")[0] for base in type(model).__mro__[:-1]]
    foreign = next((home for home in homes if home in _LIVE and home != "builtins"), None)
    if predicts and not foreign:
        return
    found = f"the class {model.__name__}" if isinstance(model, type) else type(model).__name__
    raise InputError(
        f"{where}: found {f'{foreign} ' if foreign else ''}{found}, which cannot predict from a "
        f"table. {_LIVE[foreign or 'builtins']}"
    )
