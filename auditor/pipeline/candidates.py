"""Opens what the current model is compared with: a training table, and a challenger."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path

import pandas as pd

from auditor.analyses.alternatives.analysis import Request, search_alternatives
from auditor.analyses.alternatives.challenger import compare
from auditor.analyses.alternatives.training import Progress
from auditor.analyses.context import Context, Result
from auditor.arrays import reaches
from auditor.config.data import Data
from auditor.config.model import ModelSource
from auditor.config.settings import Config
from auditor.data import DataSource, open_table
from auditor.data.dataset import Partition
from auditor.errors import InputError, suggest
from auditor.labels import find_label
from auditor.models.base import Prediction
from auditor.models.formats.checksum import sha256_of_path
from auditor.models.load import load_model
from auditor.pipeline.open_inputs import Inputs, prepare
from auditor.pipeline.scan import UNIFORM_PEOPLE, scan_sample
from auditor.scan.result import ScanResult
from auditor.scan.roles import feature_key
from auditor.scan.sample import draw_sample

ROWS_TO_CHECK_A_CHALLENGER = 5_000
# Keeps the challenger's reading of a column apart from the current model's.
_SECOND = "\0challenger:"


@dataclass
class Candidates:
    inputs: Inputs
    request: Request
    training: Inputs | None = None
    challenger: Inputs | None = None
    challenger_sha256: str | None = None
    models: dict[str, bytes] = field(default_factory=dict)
    """After `results`: the files worth keeping, by their path within the report's folder."""

    def results(self, context: Context) -> list[Result[object]]:
        request = self.request
        if self.training:
            request = replace(request, training=partial(_training_scan, self.training, context))
        found = search_alternatives(context, request)
        self.models = found.models
        results: list[Result[object]] = [Result(found.part)]
        if self.challenger:
            with context.stage("Comparing the challenger"):
                scans = _same_rows(context, self.challenger)
                results.append(Result(compare(context, *scans, self.challenger_sha256)))
        return results


def open_candidates(
    inputs: Inputs,
    data: DataSource | None = None,
    challenger: object = None,
    trust_model: bool = False,
    full_search: bool = False,
    progress: Progress | None = None,
    challengers_cut: float | None = None,
) -> Candidates:
    """`data` is what `prepare` was given. Mistakes show now, before any analysis has run."""
    opened = Candidates(inputs, Request(full_search, _kept(inputs), progress=progress))
    if path := inputs.config.model.training:
        opened.training = _open_training(inputs, path)
        checksum = opened.training.table.selection.source.checksum()
        opened.request = replace(opened.request, training_sha256=checksum)
    if challenger is not None:
        opened.challenger = _open_challenger(inputs, data, challenger, trust_model, challengers_cut)
        assert opened.challenger.model
        is_file = isinstance(challenger, str | PathLike)
        own = opened.challenger.model.sha256
        opened.challenger_sha256 = sha256_of_path(Path(str(challenger))) if is_file else own
    return opened


def _kept(inputs: Inputs) -> list[str]:
    used = {each.name for each in inputs.model.inputs} if inputs.model else None
    features = [f for f in inputs.roles.features if used is None or f.name in used]
    names, kept = [feature.name for feature in features], []
    for place, name in enumerate(inputs.config.model.keep):
        where, position = inputs.origin.at("model", "keep", place), find_label(name, names)
        if position is None:
            raise InputError(f"{where}: {name!r} is no input of the model. {suggest(name, names)}")
        attribute = features[position].attribute
        if attribute and not inputs.config.protected[attribute].allowed_input:
            raise InputError(
                f"{where}: {name!r} is a protected attribute, which no alternative may see. "
                "Remove it here."
            )
        kept.append(names[position])
    return kept


def _reopened(inputs: Inputs, **changes: object) -> dict[str, object]:
    """The config, without what only the audited model's own report needs."""
    config = inputs.config
    profile = (inputs.origin.path or Path()).parent / config.profile
    return {
        "data": config.data,
        "protected": config.protected,
        "intersections": config.intersections,
        "profile": str(profile) if profile.is_file() else config.profile,
        "seed": config.seed,
        **changes,
    }


def _open_training(inputs: Inputs, path: Path) -> Inputs:
    config, where = inputs.config, inputs.origin.at("model", "training")
    if inputs.model is None:
        raise InputError(f"{where}: there is no model to retrain. Name it with `model.path`.")
    about = inputs.model.description
    sides = {"favourable": about.favourable or None, "better": None}
    if not about.favourable:
        sides = {"better": "higher" if about.direction > 0 else "lower"}  # type: ignore[dict-item]
    try:
        header = open_table(path, Data()).columns
        protected = {
            name: each.model_copy(update={"reference": None, "exclude": {}})
            for name, each in config.protected.items()
            if not each.probabilities and _has(header, each.born or name)
        }
        settings = _reopened(
            inputs,
            data=_training_data(config, header),
            protected=protected,
            intersections=config.intersections
            if protected.keys() == config.protected.keys()
            else (),
            profile="default",
            model=config.model.model_copy(update=sides),
        )
        return prepare(settings, data=path, model=inputs.model.estimator)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _has(header: Sequence[str], column: str | None) -> bool:
    return column is not None and find_label(column, header) is not None


def _training_data(config: Config, header: Sequence[str]) -> Data:
    """It needs the inputs and the outcome. Groups, weights and ids are used if it has them."""
    data = config.data
    optional = {key: getattr(data, key) for key in ("count", "weight", "date", "id")}
    present = {key: column for key, column in optional.items() if _has(header, column)}
    missing = data.missing
    if isinstance(missing, dict):
        missing = {column: codes for column, codes in missing.items() if _has(header, column)}
    alike = {key: getattr(data, key) for key in ("outcome", "decimal", "date_order")}
    return Data().model_copy(
        update={
            **alike,
            **({} if "count" in present else {"id": "none"}),
            **present,
            "missing": missing,
            "types": {name: kind for name, kind in data.types.items() if _has(header, name)},
            "features": tuple(name for name in data.features if _has(header, name)),
            "categorical": tuple(name for name in data.categorical if _has(header, name)),
        }
    )


def _training_scan(training: Inputs, context: Context) -> ScanResult:
    scan = scan_sample(training)
    assert context.scan.predictor
    assert scan.prediction
    about, scores = context.scan.predictor.description, scan.prediction.score
    if about.rule != "threshold" or about.threshold is None:
        return scan
    # The threshold may have come from the audited table's recorded scores.
    decided = Prediction(scores, reaches(scores, about.threshold, about.direction))
    return replace(scan, prediction=decided)


def _open_challenger(
    inputs: Inputs, data: DataSource | None, given: object, trust: bool, cut: float | None
) -> Inputs:
    """It is read as `--model` would read it, with the settings under `model`, but for `cut`."""
    config = inputs.config
    if inputs.model is None:
        raise InputError(
            "--challenger: there is no current model to set it against. Name that with "
            "`model.path` or --model."
        )
    features = config.data.features
    if config.data.types and not features:
        features = tuple(feature.name for feature in inputs.roles.features)
    table = config.data.model_copy(update={"bins": {}, "features": features})
    model = config.model
    if cut is not None and model.threshold is not None:
        model = model.model_copy(update={"threshold": cut})
    settings = _reopened(inputs, data=table, model=model)
    try:
        if isinstance(given, str | PathLike):
            folder = (inputs.origin.path or Path()).parent
            given = load_model(ModelSource(path=Path(given)), folder, trust=trust)
        return prepare(settings, data=data, model=given, period=inputs.period)
    except InputError as error:
        raise InputError(f"--challenger: {error}") from None


def _same_rows(context: Context, challenger: Inputs) -> tuple[ScanResult, ScanResult]:
    """One sample of the table, as each of the two models reads and scores it."""
    first = context.scan
    try:
        second = scan_sample(challenger, first.mapper, ROWS_TO_CHECK_A_CHALLENGER)
    except InputError as error:
        raise InputError(f"--challenger: {error}") from None
    added = (replace(feature, name=_SECOND + feature.name) for feature in second.roles.features)
    roles = replace(first.row_counts.roles, features=(*first.roles.features, *added))
    partitions = [
        Partition(own.first_row, partial(_read_both, own, second.partitions))
        for own in first.partitions
    ]
    counts, seed = replace(first.row_counts, roles=roles), context.config.seed
    sample = draw_sample(roles, partitions, counts, seed, first.mapper, UNIFORM_PEOPLE)

    def scored(scan: ScanResult, columns: slice) -> ScanResult:
        assert scan.predictor
        own = replace(sample, x=sample.x[:, columns])
        return replace(scan, sample=own, prediction=scan.predictor.predict(own.x))

    width = len(first.roles.features)
    return scored(first, slice(width)), scored(second, slice(width, None))


def _read_both(own: Partition, others: Sequence[Partition], keys: Sequence[str]) -> pd.DataFrame:
    """The two readings need not be cut into the same partitions."""
    prefix = feature_key(_SECOND)
    theirs = [key for key in keys if key.startswith(prefix)]
    frame = own.read([key for key in keys if key not in theirs])
    start, stop = own.first_row, own.first_row + len(frame)
    ends = [*(other.first_row for other in others[1:]), stop]
    wanted = [feature_key(key.removeprefix(prefix)) for key in theirs]
    parts = [
        other.read(wanted)[max(start - other.first_row, 0) : stop - other.first_row]
        for other, end in zip(others, ends, strict=True)
        if other.first_row < stop and end > start
    ]
    second = pd.concat(parts or [others[0].read(wanted)[:0]], ignore_index=True)
    return pd.concat([frame, second[wanted].set_axis(theirs, axis=1)], axis=1)
