"""`auditor init`: survey a table, settle what is sure, and write a config that asks the rest."""

from pathlib import Path

from auditor.cli.starter.guess import plan_for
from auditor.cli.starter.survey import survey
from auditor.cli.starter.write import Starter
from auditor.config.data import Data
from auditor.config.model import ModelSource
from auditor.config.profile import load_profile
from auditor.data import open_table
from auditor.models.adapters.sklearn_columns import input_names
from auditor.models.load import Saved, load_model


def starter_config(data: Data, profile_name: str, model: Path | None, trust_model: bool) -> str:
    assert data.path is not None
    profile = load_profile(profile_name, Path(), "--profile")
    inputs = _model_inputs(model, trust_model) if model else []
    plan = plan_for(survey(open_table(data.path, data)), inputs)
    return Starter(plan, data, profile_name, profile, model, inputs).text()


def _model_inputs(path: Path, trust_model: bool) -> list[str]:
    loaded = load_model(ModelSource(path=path), Path(), trust=trust_model)
    names = input_names(loaded.model if isinstance(loaded, Saved) else loaded, str(path))
    return list(map(str, names)) if names and all(isinstance(name, str) for name in names) else []
