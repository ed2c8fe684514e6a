"""Invented data with planted faults, to show what an audit finds. Each config lists its own."""

from importlib import import_module
from pathlib import Path

import numpy as np

from auditor.demo.loans import applicants as applicants
from auditor.errors import InputError
from auditor.resources import CONFIGS
from auditor.storage.write import explained

CONFIG_OF = {
    "loans": "loan-approvals.yaml",
    "lending": "mortgage-review.yaml",
    "pricing": "pricing-review.yaml",
    "hiring": "hiring-funnel.yaml",
}
"""Each name is a module here with `generate(folder, rng)`."""


def write_inputs(folder: Path, name: str = "loans", seed: int = 0) -> Path:
    """Writes the table, any model and the config, and returns the config's path."""
    if folder.exists():
        raise InputError(f"{folder} already exists. Choose another folder with --out.")
    config = folder / "audit.yaml"
    with explained(folder):
        folder.mkdir(parents=True)
        import_module(f"auditor.demo.{name}").generate(folder, np.random.default_rng(seed))
        config.write_bytes((CONFIGS / CONFIG_OF[name]).read_bytes())
    return config
