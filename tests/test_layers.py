"""Imports point one way, down the table in docs/development.md."""

import ast
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "auditor"
TOP_DOWN = [
    {"__init__", "cli", "api", "demo", "standalone"},
    {"report"},
    {"plots"},
    {"review"},
    {"storage"},
    {"pipeline"},
    {"analyses"},
    {"scan"},
    {"models"},
    {"data"},
    {"wording", "stats"},
    {"schema"},
    {
        "config",
        "checks",
        "labels",
        "errors",
        "arrays",
        "hashing",
        "resources",
        "progress",
        "threads",
    },
]
DEPTH = {name: depth for depth, names in enumerate(TOP_DOWN) for name in names}


def layer_of(module):
    return module.relative_to(PACKAGE).parts[0].removesuffix(".py")


def layers_imported(module):
    """Imports inside functions and for type checking count too."""
    for node in ast.walk(ast.parse(module.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module}: a relative import hides its layer"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for package, *inside in (name.split(".") for name in names):
            if package == "auditor":
                yield inside[0] if inside and inside[0] in DEPTH else "__init__"


def test_no_layer_imports_one_above_it():
    modules = list(PACKAGE.rglob("*.py"))
    assert {layer_of(module) for module in modules} <= DEPTH.keys()
    upward = [
        f"{module.relative_to(PACKAGE)} imports {layer}"
        for module in modules
        for layer in layers_imported(module)
        if DEPTH[layer] < DEPTH[layer_of(module)]
    ]
    assert upward == []


def test_no_class_name_has_two_meanings():
    modules = (ast.parse(module.read_text()) for module in PACKAGE.rglob("*.py"))
    names = Counter(n.name for tree in modules for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
