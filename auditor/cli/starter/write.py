"""A plan as commented YAML. No label is shown that fewer than five people share."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import wrap
from typing import Any

from auditor.cli.starter.guess import MOST_LABELS
from auditor.cli.starter.plan import GuessedAttribute, StarterPlan
from auditor.cli.starter.survey import SurveyedColumn
from auditor.cli.terminal import yaml_text
from auditor.config.data import Data
from auditor.config.profile import Profile
from auditor.config.protected import Protected
from auditor.config.yaml_reader import Origin
from auditor.errors import InputError
from auditor.labels import FEWEST_PEOPLE_NAMED, as_label
from auditor.pipeline.match_groups import Grouping
from auditor.scan.groups import band_names
from auditor.wording import catalogue, printable

WIDTH = 100
MOST_CANDIDATES = 12
# The attributes of a rulebook that asks for their impact ratios, and for nothing of the model.
ONLY_RATES_BY = {"nyc-ll144": ("sex", "race", "ethnicity")}


def flow(value: object) -> str:
    """As YAML on one line."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    text = str(value)
    return yaml_text(text, as_ascii=not text.isprintable())


def _line(setting: str, sentence: str, **arguments: Any) -> str:
    return f"{setting}    # {catalogue()(f'init.{sentence}', **arguments)}"


def _comment(sentence: str, indent: str = "  ", **arguments: Any) -> list[str]:
    text = catalogue()(f"init.{sentence}", **arguments)
    lines = wrap(text, WIDTH - len(indent) - 2, break_long_words=False, break_on_hyphens=False)
    return [f"{indent}# {line}" for line in lines]


def _names(names: Sequence[str]) -> str:
    return ", ".join(map(flow, names))


def _no_groups(attribute: GuessedAttribute) -> list[str]:
    """The labels that a run will count as unknown, or under a synonym."""
    try:
        grouping = Grouping(attribute.name, Protected(), list(attribute.column.rows_of), Origin())
    except InputError:
        return []  # `check` asks the question.
    return [label for label, group in grouping.group_of.items() if group != label]


@dataclass(frozen=True)
class GivenModel:
    path: Path
    inputs: list[str]
    """Empty where the model does not name them."""
    gives_number: bool


@dataclass(frozen=True)
class Starter:
    plan: StarterPlan
    data: Data
    profile_name: str
    profile: Profile
    model: GivenModel | None

    def text(self) -> str:
        lines = [
            *_comment("heading", ""),
            *(_comment("hmda.heading", "") if self.plan.is_hmda else ()),
            f"title: {catalogue()('init.title')}",
            *self._about(),
            *self._data(),
            *self._protected(),
            *self._model(),
            _line(f"profile: {flow(self.profile_name)}", "profile"),
        ]
        return printable("\n".join(lines))

    @property
    def _only_rates_by(self) -> Sequence[str]:
        return ONLY_RATES_BY.get(self.profile_name, ())

    def _about(self) -> Iterator[str]:
        if "public_summary" in self.profile.required_tables:
            yield _line("about:", "about.heading")
            for key in ("name", "data_source", "in_use_since", "reviewer"):
                yield _line(f"  {key}:", f"about.{key}")

    def _data(self) -> Iterator[str]:
        plan = self.plan
        yield "data:"
        yield _line(f"  path: {flow(self.data.path)}", "path")
        for key in ("sheet", "encoding"):
            if value := getattr(self.data, key):
                yield f"  {key}: {flow(value)}"
        if plan.where:
            yield from _comment("hmda.where" if plan.is_hmda else "where")
            yield f"  where: {flow(plan.where)}"
        yield from self._results()
        if plan.count:
            yield _line(f"  count: {flow(plan.count.name)}", "count")
        for column in plan.maybe_counts:
            yield _line(f"  # count: {flow(column.name)}", "maybe_count")
        if plan.date and not self._only_rates_by:
            yield _line(f"  date: {flow(plan.date.name)}", "date")
        if not self._only_rates_by:
            yield from self._features()

    def _results(self) -> Iterator[str]:
        plan = self.plan
        if plan.decision:
            yield from self._role("decision", plan.decision, plan.favourable)
        elif self.model or (plan.outcome and not self._only_rates_by):
            yield _line("  # decision: {column: COLUMN, favourable: LABEL}", "decision")
        else:
            yield from _comment("choose.rates" if self._only_rates_by else "choose.any")
            yield _line("  decision:", "decision")
            yield _line("    column:", "fill_column")
            yield _line("    favourable:", "fill_favourable")
        if plan.outcome and not self._only_rates_by:
            yield from self._role("outcome", plan.outcome, [])
        elif not self._only_rates_by and not plan.is_hmda:
            yield _line("  # outcome: {column: COLUMN, favourable: LABEL}", "outcome")
        yield from self._candidates("maybe_results", plan.maybe_results)
        if not plan.is_hmda:
            yield _line("  # score: {column: COLUMN, better: higher, threshold: 50}", "score")
        if plan.maybe_scores:
            yield from _comment("maybe_scores", columns=_names([c.name for c in plan.maybe_scores]))

    def _role(self, key: str, column: SurveyedColumn, favourable: list[str]) -> Iterator[str]:
        yield _line(f"  {key}:", key)
        yield f"    column: {flow(column.name)}"
        if favourable:
            yield _line(f"    favourable: {flow(favourable)}", "hmda.favourable")
        else:
            left_out = self.plan.where.get(column.name, {}).get("not", ())
            yield _line(
                "    favourable:", "fill_favourable_from", labels=self._values(column, left_out)
            )

    def _candidates(self, heading: str, columns: Sequence[SurveyedColumn]) -> Iterator[str]:
        if columns:
            yield from _comment(heading)
        for column in columns[:MOST_CANDIDATES]:
            yield f"  #   {flow(column.name)}: {self._values(column)}"
        if rest := columns[MOST_CANDIDATES:]:
            yield from _comment("more_candidates", columns=_names([c.name for c in rest]))

    def _values(self, column: SurveyedColumn, left_out: Collection[str] = ()) -> str:
        say, people = catalogue(), column.rows_of
        if not 0 < len(people) <= MOST_LABELS:
            return say(
                f"init.values.{column.kind if column.kind in ('number', 'date') else 'many'}"
            )
        if self.plan.count:
            sums = self.plan.count.sample.groupby(column.sample, observed=True).sum()
            people = {as_label(label): total for label, total in sums.items()}
        common = [label for label, total in people.items() if total >= FEWEST_PEOPLE_NAMED]
        shown = _names([label for label in common if label not in left_out])
        if rare := len(people) - len(common):
            return say(f"init.values.{'some' if shown else 'all'}_rare", labels=shown, count=rare)
        return shown

    def _features(self) -> Iterator[str]:
        plan = self.plan
        inputs = self.model.inputs if self.model else []
        used = inputs or [column.name for column in plan.features]
        used = [*used, *(attribute.column.name for attribute in plan.protected)]
        if missing := {name: marks for name, marks in plan.missing.items() if name in used}:
            yield _line("  missing:", "missing")
            yield from (f"    {flow(name)}: {flow(marks)}" for name, marks in missing.items())
        if inputs:
            yield from _comment("model_inputs")
            return
        if plan.features:
            yield _line("  features:", "features_in_order" if self.model else "features")
            yield from (f"    - {flow(column.name)}" for column in plan.features)
        if plan.categorical:
            yield _line("  categorical:", "categorical")
            yield from (f"    - {flow(name)}" for name in plan.categorical)
        for reason, names in plan.left_out.items():
            yield from _comment(f"left_out.{reason}", columns=_names(names))

    def _protected(self) -> Iterator[str]:
        asked = self._only_rates_by
        attributes = [a for a in self.plan.protected if not asked or a.kind in asked]
        yield _line("protected:", "protected" if attributes else "no_protected")
        for attribute in attributes:
            yield from self._attribute(attribute)
        kinds = {attribute.kind for attribute in attributes}
        lacking = [
            sentence
            for sentence, among in (("sex", {"sex"}), ("race", {"race", "ethnicity"}))
            if asked and not kinds & among
        ]
        for sentence in lacking:
            yield _line(f"  {sentence.upper()}_COLUMN: {{}}", f"needs_{sentence}")
        if asked and {"race", "ethnicity"} <= kinds:
            yield from _comment("race_and_ethnicity")
        if lacking or not asked:
            yield from self._candidates("maybe_protected", self.plan.maybe_protected)

    def _attribute(self, attribute: GuessedAttribute) -> Iterator[str]:
        settings, naming = dict(attribute.settings), self.profile.reference.naming
        if naming == "refused":
            settings.pop("reference", None)
        if "bins" in settings:
            groups = _names(band_names(settings["bins"]))
        else:
            groups = _names(list(settings.get("merge", ())))
            groups = groups or self._values(attribute.column, _no_groups(attribute))
        blanks = []
        if "born" in settings and not self.plan.date:
            blanks.append(_line("    as_of:", "fill_as_of"))
        if naming == "required" and "reference" not in settings:
            blanks.append(_line("    reference:", "fill_reference"))
        name = f"  {flow(attribute.name)}:"
        if not blanks and len(flow(settings)) < WIDTH / 2:
            yield _line(f"{name} {flow(settings)}", "groups", groups=groups)
            return
        yield _line(name, "groups", groups=groups)
        yield from (f"    {key}: {flow(value)}" for key, value in settings.items())
        yield from blanks

    def _model(self) -> Iterator[str]:
        plan = self.plan
        if self.model:
            yield "model:"
            yield f"  path: {flow(self.model.path)}"
            if self.model.gives_number:
                yield _line("  better:", "fill_better")
                yield _line("  # threshold: NUMBER", "model_cut_off")
            else:
                yield _line("  # favourable: LABEL", "model_favourable")
                yield _line("  # threshold: 0.5", "model_threshold")
        elif self._only_rates_by:
            return
        elif plan.features and not plan.count and (plan.decision or plan.outcome):
            yield _line(f"model: {{fit: {'decision' if plan.decision else 'outcome'}}}", "stand_in")
        else:
            yield _line("# model: {path: model.skops}", "no_model")
