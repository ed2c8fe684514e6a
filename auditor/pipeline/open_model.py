"""Loads the model that the config names, and says which of its outputs is favourable."""

from pathlib import Path

from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.errors import InputError
from auditor.models.adapt import adapt
from auditor.models.base import Model, ModelSettings
from auditor.models.load import load_model


def open_model(
    config: Config, origin: Origin, given: object, folder: Path, trust: bool
) -> Model | None:
    source, data = config.model, config.data
    if source.path or source.function:
        given = load_model(source, folder, trust=trust)
    if given is None:
        if source.model_fields_set & {"threshold", "favourable", "better"}:
            raise InputError(f"{origin.at('model')}: name the model with `path`, or with --model.")
        if not (data.decision or data.score or source.fit):
            raise InputError(
                f"{origin.at('data')}: there is nothing to audit. Give `data.decision`, "
                "`data.score` or a `model`; `model: {fit: outcome}` audits the outcome itself."
            )
        return None
    favourable, better = source.favourable, source.better
    if not favourable and not better:
        labelled = (role.favourable for role in (data.outcome, data.decision) if role)
        numeric = (role.better for role in (data.score, data.outcome) if role)
        favourable = next(filter(None, labelled), None)
        better = next(filter(None, numeric), None if config.protected else "higher")
    where = origin.at("model")
    return adapt(given, ModelSettings(favourable, better, source.threshold, data.features, where))
