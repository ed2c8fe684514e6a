"""The table of formats is whole, and each model has a checksum or a refusal by name."""

import hashlib
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier

from auditor.errors import InputError
from auditor.models.formats import FORMATS
from auditor.models.formats.checksum import sha256_of_object, sha256_of_path, source_file
from tests.helpers.model_cases import PLAIN, REPAID, adapted, loaded

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.module)
def test_a_format_has_all_its_parts(form):
    has_files = bool(form.starts or form.marker)
    assert has_files or form.objects
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    assert bool(form.extra) == bool(form.requires)
    assert form.extra in (None, *extras)
    assert form.module.casefold() in (ROOT / "docs/models.md").read_text("utf-8").casefold()
    module = form.support()
    assert hasattr(module, "load") == has_files
    adapts = hasattr(module, "columns_of") and hasattr(module, "adapter_for")
    assert (adapts or hasattr(module, "unwrapped")) == bool(form.objects)
    assert adapts == bool(form.library)


def test_every_adapter_is_in_the_table():
    offering = {
        file.stem
        for file in (ROOT / "auditor/models/adapters").glob("*.py")
        if any(f"\ndef {name}(" in file.read_text("utf-8") for name in ("load", "adapter_for"))
    }
    assert offering == {form.module for form in FORMATS}


@pytest.mark.parametrize(
    ("name", "content", "form"),
    [
        ("m.xml", b'<?xml version="1.0"?>\n<PMML version="4.4"><Scorecard/>', "a PMML file"),
        ("m.h5", b"\x89HDF\r\n\x1a\n", "HDF5"),
        ("m.rds", b"X\n\x00\x00\x00\x03", "an R object"),
        ("m.txt", b"booster[0]:\n0:[f0<1] yes=1,no=2", "a dump of XGBoost's trees"),
        ("m.py", b"def score(rows):\n    return rows.x\n", "Python source.*model.function"),
        ("m.pkl", b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        ("m.pt", ["archive/data.pkl"], "a PyTorch file"),
        ("m.keras", ["config.json", "model.weights.h5"], "a Keras model"),
        ("m.zip", ["model.ini"], "an H2O MOJO"),
        ("m.zip", ["notes.txt"], "not a model file"),
    ],
)
def test_a_form_that_is_not_read_is_named(name, content, form, tmp_path):
    if isinstance(content, bytes):
        (tmp_path / name).write_bytes(content)
    else:
        with ZipFile(tmp_path / name, "w") as archive:
            for member in content:
                archive.writestr(member, "")
    with pytest.raises(InputError, match=form):
        loaded(tmp_path / name)


def test_folders_and_objects_that_are_not_read_are_named(tmp_path):
    with pytest.raises(InputError, match="a folder with no MLmodel"):
        loaded(tmp_path)
    (tmp_path / "saved_model.pb").touch()
    with pytest.raises(InputError, match="TensorFlow SavedModel"):
        loaded(tmp_path)
    module = type("Module", (), {"__module__": "torch.nn", "__call__": lambda self, x: x})
    with pytest.raises(InputError, match=r"torch Net.*ONNX"):
        adapted(type("Net", (module,), {})(), "1")
    with pytest.raises(InputError, match="found dict"):
        adapted({"model": None}, "1")


def test_a_live_models_checksum_follows_its_state():
    forest = RandomForestClassifier(3, random_state=0).fit(PLAIN, REPAID)
    before = sha256_of_object(forest)
    forest.predict(PLAIN)
    assert sha256_of_object(forest) == before == sha256_of_object(clone(forest).fit(PLAIN, REPAID))
    assert sha256_of_object(clone(forest).fit(PLAIN, 1 - REPAID)) != before

    def rule(limit):
        return lambda rows: rows.debt < limit

    assert sha256_of_object(rule(1)) == sha256_of_object(rule(1)) != sha256_of_object(rule(2))
    assert sha256_of_object(lambda x: x < 1) != sha256_of_object(lambda x: x > 1)


def test_a_live_models_checksum_is_the_same_in_another_process():
    code = (
        "from auditor.models.formats.checksum import sha256_of_object\n"
        "GOOD = {'a', 'b', 'c'}\n"
        "class Rule:\n"
        "    def predict(self, x): return x in GOOD or x in {'d', 'e', 'f'}\n"
        "print(sha256_of_object(Rule()))"
    )
    assert len({subprocess.check_output([sys.executable, "-c", code]) for _ in range(2)}) == 1


def test_a_functions_checksum_is_its_source_files_and_a_folders_covers_every_file(tmp_path):
    (tmp_path / "rules.py").write_bytes(b"score = len\n")
    found = sha256_of_path(source_file("rules:score", tmp_path))
    assert found == hashlib.sha256(b"score = len\n").hexdigest()
    (tmp_path / "data").mkdir()
    (tmp_path / "data/weights").write_text("1")
    before = sha256_of_path(tmp_path)
    (tmp_path / "data/weights").write_text("2")
    assert sha256_of_path(tmp_path) != before
