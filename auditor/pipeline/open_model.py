"""Loads the model that the config names, and says which of its outputs is favourable."""

from math import nan
from pathlib import Path

from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.errors import InputError
from auditor.models.adapt import adapt
from auditor.models.adapters.base import Unstored
from auditor.models.base import Model, ModelSettings
from auditor.models.load import Saved, load_model, other_version


def open_model(
    config: Config, origin: Origin, given: object, folder: Path, trust: bool
) -> Model | None:
    source, data = config.model, config.data
    if source.path or source.function:
        given = load_model(source, folder, trust=trust)
    if given is None:
        if source.model_fields_set & {"threshold", "favourable", "better", "missing", "offset"}:
            raise InputError(f"{origin.at('model')}: name the model with `path`, or with --model.")
        if not (data.decision or data.stages or data.score or source.fit):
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
    if isinstance(given, Saved) and not data.score:
        raise InputError(
            f"{where}: {other_version(given.version)} Or name a column of the model's recorded "
            "scores as `data.score`, to confirm it."
        )
    unstored = Unstored(
        nan if source.missing == "none" else source.missing,
        "" if source.offset == "none" else source.offset,
    )
    settings = ModelSettings(favourable, better, source.threshold, data.features, where)
    model = adapt(given, settings, unstored)
    # joblib is slow to import, and an audit without a model needs none of it.
    from auditor.models.formats.checksum import sha256_of_object, sha256_of_path, source_file

    model.path = source_file(source.function, folder) if source.function else source.path
    model.sha256 = sha256_of_path(model.path) if model.path else sha256_of_object(model.estimator)
    return model
