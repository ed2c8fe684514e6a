"""Finds each column that the config or the model names in the table's header."""

from dataclasses import replace

from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.data import Table
from auditor.data.dataset import ColumnRequest
from auditor.errors import Mistakes, suggest
from auditor.labels import find_label
from auditor.models.base import Model
from auditor.pipeline import match_labels
from auditor.scan.roles import feature_key

MOST_FEATURES = 2_000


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
        self.names = {self._feature(name, "names"): plain for name, plain in config.names.items()}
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

    def _want(self, key: str, name: str, is_number: object, *keys: str | int) -> None:
        self.wanted[key] = ColumnRequest(
            self._find(name, *keys), "number" if is_number else "label"
        )

    def _want_roles(self, config: Config) -> None:
        data = config.data
        if data.outcome:
            self._want("outcome", data.outcome.column, data.outcome.better, "data", "outcome")
        if data.decision:
            self._want("decision", data.decision.column, False, "data", "decision")
        if data.score:
            self._want("score", data.score.column, True, "data", "score")
        if data.count:
            self._want("count", data.count, True, "data", "count")
        for position, name in enumerate(data.strata):
            self._want(f"stratum:{name}", name, False, "data", "strata", position)
        for name, settings in config.protected.items():
            is_number = settings.bins or settings.probabilities
            for group, column in (settings.probabilities or {"": name}).items():
                key = match_labels.protected_key(name, group)
                self._want(key, column, is_number, "protected", name)
                if self.attribute_of.setdefault(self.wanted[key].name, name) != name:
                    self._mistakes.add(f"{self._origin.at('protected', name)}: given twice.")

    def _want_features(self, config: Config, model: Model | None) -> list[str]:
        data, fit = config.data, config.model.fit
        listed = [self._find(name, "data", "features", i) for i, name in enumerate(data.features)]
        wanted = {name: ColumnRequest(name, "either") for name in listed}
        if model:
            with self._mistakes.gathered():
                model.bind(self._table.columns, self._origin.at("model"))
            for used in model.inputs:
                wanted[used.name] = ColumnRequest(used.name, used.kind, used.levels)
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
        if len(wanted) > MOST_FEATURES:
            where = self._origin.at("data", "features")
            self._mistakes.add(
                f"{where}: {len(wanted):,} features; the limit is {MOST_FEATURES:,}."
            )
        self.wanted |= {feature_key(name): column for name, column in wanted.items()}
        return list(wanted)

    def _feature(self, name: str, key: str) -> str:
        position = find_label(name, self.features)
        # After another mistake, the model's own features may not be known.
        if position is None and not self._mistakes:
            where = self._origin.at(key, name)
            self._mistakes.add(
                f"{where}: {name!r} is not a feature. {suggest(name, self.features)}"
            )
        return name if position is None else self.features[position]
