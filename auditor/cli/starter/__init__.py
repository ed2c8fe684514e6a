"""`auditor init`: survey a table, settle what is sure, and write a config that asks the rest."""

from pathlib import Path

import pandas as pd

from auditor.cli.starter.guess import plan_for
from auditor.cli.starter.write import GivenModel, Starter
from auditor.config.data import Data
from auditor.config.model import ModelSource
from auditor.config.profile import load_profile
from auditor.data import open_table
from auditor.models.adapt import live_model
from auditor.models.adapters.sklearn_columns import input_names
from auditor.models.load import load_model


def starter_config(data: Data, profile_name: str, model: Path | None, trust_model: bool) -> str:
    assert data.path is not None
    profile = load_profile(profile_name, Path(), "--profile")
    given = _given_model(model, trust_model) if model else None
    plan = plan_for(open_table(data.path, data), given.inputs if given else ())
    return Starter(plan, data, profile_name, profile, given).text()


def _given_model(path: Path, trust_model: bool) -> GivenModel:
    from sklearn.base import BaseEstimator, is_regressor

    model = live_model(load_model(ModelSource(path=path), Path(), trust=trust_model))
    names = input_names(model, str(path)) or ()
    inputs = list(map(str, names)) if all(isinstance(name, str) for name in names) else []
    is_points_table = isinstance(model, pd.DataFrame)
    gives_number = is_points_table or (isinstance(model, BaseEstimator) and is_regressor(model))
    return GivenModel(path, inputs, gives_number)
