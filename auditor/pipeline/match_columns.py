"""Finds each column that the config or the model names in the table's header."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.data import Table
from auditor.data.controls import control_key
from auditor.data.dataset import ColumnRequest, Kind
from auditor.errors import InputError, Mistakes, suggest
from auditor.labels import find_label
from auditor.models.base import Model
from auditor.pipeline import match_labels
from auditor.pipeline.unnamed_ids import unnamed_identifiers
from auditor.scan.repeats import likely_identifiers
from auditor.scan.roles import feature_key

MOST_FEATURES = 2_000
_KIND_OF_TYPE: Mapping[str, Kind] = {
    "integer": "number",
    "number": "number",
    "fraction": "number",
    "boolean": "label",
    "date": "date",
}


class ColumnMatcher:
    """The columns to read, by key. Whatever is not in the header goes to `mistakes`."""

    def __init__(
        self, config: Config, origin: Origin, table: Table, model: Model | None, mistakes: Mistakes
    ) -> None:
        self._origin, self._table, self._mistakes = origin, table, mistakes
        self._absent: set[str] = set()
        self.wanted: dict[str, ColumnRequest] = {}
        self.attribute_of: dict[str, str] = {}
        self._want_roles(config)
        self.role_keys = tuple(self.wanted)
        self.features = self._want_features(config, model)
        self.controls = self._want_controls(config)
        self.role_keys += self._want_likely_ids(config)
        self.names = {
            self._feature(name, "names", also=self.controls): plain
            for name, plain in config.names.items()
        }
        for name, settings in config.protected.items():
            for column in settings.columns:
                self.attribute_of[self._feature(column, "protected", name, "columns")] = name
        data = config.data
        self.bins = {self._feature(n, "data", "bins"): each for n, each in data.bins.items()}
        for name in data.types:
            if find_label(name, [column.name for column in self.wanted.values()]) is None:
                self._feature(name, "data", "types")
        for name in data.missing if isinstance(data.missing, dict) else ():
            self._find(name, "data", "missing", name)
        self.pairs = tuple(
            (self._feature(a, "pairs"), self._feature(b, "pairs")) for a, b in config.pairs
        )
        if any(first == second for first, second in self.pairs):
            mistakes.add(f"{origin.at('pairs')}: a pair needs two different features.")

    def roles_found(self) -> dict[str, ColumnRequest]:
        return {
            k: self.wanted[k] for k in self.role_keys if self.wanted[k].name not in self._absent
        }

    def _find(self, name: str, *keys: str | int) -> str:
        with self._mistakes.gathered():
            return self._table.find(name, self._origin.at(*keys))
        self._absent.add(name)
        return name

    def _want(self, key: str, name: str, kind: Kind, *keys: str | int) -> None:
        self.wanted[key] = ColumnRequest(self._find(name, *keys), kind)

    def _want_roles(self, config: Config) -> None:
        data = config.data
        if data.outcome:
            kind: Kind = "number" if data.outcome.better else "label"
            self._want("outcome", data.outcome.column, kind, "data", "outcome")
        single: dict[str, tuple[str | None, Kind]] = {
            "decision": (data.decision.column if data.decision else None, "label"),
            "score": (data.score.column if data.score else None, "number"),
            "count": (data.count, "number"),
            "weight": (data.weight, "number"),
            "date": (data.date, "date"),
            "id": (data.id_column, "key"),
        }
        for key, (column, kind) in single.items():
            if column:
                self._want(key, column, kind, "data", key)
        for position, stage in enumerate(data.stages):
            self._want(f"stage:{position}", stage.column, "label", "data", "stages", position)
        if data.stages:
            self.wanted["decision"] = self.wanted[f"stage:{len(data.stages) - 1}"]
        for position, name in enumerate(data.strata):
            self._want(f"stratum:{name}", name, "label", "data", "strata", position)
        for name, settings in config.protected.items():
            kind = "number" if settings.bins or settings.probabilities else "label"
            for group, column in (settings.probabilities or {"": settings.born or name}).items():
                key = match_labels.protected_key(name, group)
                self._want(key, column, "date" if settings.born else kind, "protected", name)
                self.wanted[key] = replace(self.wanted[key], is_protected=True)
                if self.attribute_of.setdefault(self.wanted[key].name, name) != name:
                    self._mistakes.add(f"{self._origin.at('protected', name)}: given twice.")
        for name, settings in config.protected.items():
            if settings.unless:
                key = match_labels.protected_key(name, "unless")
                self._want(key, settings.unless.column, "label", "protected", name, "unless")
                self.wanted[key] = replace(self.wanted[key], is_protected=True)
                self.attribute_of.setdefault(self.wanted[key].name, name)

    def _want_likely_ids(self, config: Config) -> tuple[str, ...]:
        data, table = config.data, self._table
        if data.id is not None or data.count is not None or not config.protected:
            return ()
        names = likely_identifiers(table.columns)
        used = {*names, *(column.name for column in self.wanted.values())}
        # A glance at a joined table would cost a second join.
        if not (data.join or self._mistakes):
            protected = {c.name: None for c in self.wanted.values() if c.is_protected}
            spare = [name for name in table.columns if name not in used]
            names += unnamed_identifiers(table, spare, list(protected))
        found = {}
        for name in names:
            with suppress(InputError):
                found[f"maybe_id:{name}"] = ColumnRequest(table.find(name, ""), "key")
        self.wanted |= found
        return tuple(found)

    def _want_features(self, config: Config, model: Model | None) -> list[str]:
        data, fit = config.data, config.model.fit
        listed = [self._find(name, "data", "features", i) for i, name in enumerate(data.features)]
        wanted = {name: ColumnRequest(name, "either") for name in listed}
        if model:
            with self._mistakes.gathered():
                model.bind(self._table.columns, self._origin.at("model"))
            for used in model.inputs:
                wanted[used.name] = ColumnRequest(used.name, used.kind, used)
        if fit and self.wanted[fit].name in wanted:
            where = self._origin.at("data", "features")
            self._mistakes.add(f"{where}: holds the column that the stand-in is fitted to.")
        if fit in ("score", "decision"):
            # Or a rule that used them directly would be blamed on an innocent feature.
            protected = (self.wanted[key] for key in self.role_keys if key.startswith("protected:"))
            wanted = wanted | {column.name: column for column in protected}
        for position, given in enumerate(data.categorical):
            name = self._find(given, "data", "categorical", position)
            if name in wanted and wanted[name].kind == "either":
                wanted[name] = replace(wanted[name], kind="label")
        for name, column in wanted.items():
            declared = data.type_of(name)
            if declared and column.kind == "either":
                column = replace(column, kind=_KIND_OF_TYPE.get(declared.type, "either"))
            wanted[name] = replace(column, is_feature=name not in self.attribute_of)
        if len(wanted) > MOST_FEATURES:
            where = self._origin.at("data", "features")
            self._mistakes.add(
                f"{where}: {len(wanted):,} features; the limit is {MOST_FEATURES:,}."
            )
        self.wanted |= {feature_key(name): column for name, column in wanted.items()}
        return list(wanted)

    def _want_controls(self, config: Config) -> list[str]:
        data = config.data
        names = [self._find(name, "data", "controls", i) for i, name in enumerate(data.controls)]
        for name in names:
            declared = data.type_of(name)
            kind = _KIND_OF_TYPE.get(declared.type, "label") if declared else "either"
            if find_label(name, data.categorical) is not None:
                kind = "label"
            self.wanted[control_key(name)] = ColumnRequest(
                name, kind, is_feature=True, is_protected=name in self.attribute_of
            )
        return names

    def _feature(self, name: str, *keys: str, also: Sequence[str] = ()) -> str:
        known = [*self.features, *(each for each in also if each not in self.features)]
        position = find_label(name, known)
        # After another mistake, the model's own features may not be known.
        if position is None and not self._mistakes:
            where = self._origin.at(*keys, name)
            self._mistakes.add(f"{where}: {name!r} is not a feature. {suggest(name, known)}")
        return name if position is None else known[position]
