"""The inputs, the methods that were used on them, the thresholds, the limits and a glossary."""

from collections.abc import Iterator
from dataclasses import dataclass

from auditor.checks import CHECKS, WORST_FIRST, Status, threshold_key
from auditor.report.adjusted_text import thresholds_in_words
from auditor.report.finding_text import audit_cases, title
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.report.page_one.coverage import unassessed
from auditor.report.page_one.scope import overridden
from auditor.report.row_account import rules_in_words
from auditor.schema.run import RoleSummary
from auditor.wording import Catalogue

MOST_NOTES = 20


@dataclass(frozen=True)
class Threshold:
    check: str
    raised_when: str
    value: str
    source: str
    is_overridden: bool


@dataclass(frozen=True)
class MethodsView:
    inputs: list[str]
    provenance: list[str]
    method: list[str]
    statuses: tuple[Status, ...]
    thresholds: list[Threshold]
    limits: list[str]
    glossary: list[tuple[str, str, str]]
    """A term's key, the term, and its meaning."""


def build(index: ReportIndex) -> MethodsView:
    data, say = index.data, index.say
    versions = {name: data.run.versions.get(name) for name in ("auditor", "python")}
    words = own_words(data, say).arguments
    unused = _unused_terms(index)
    return MethodsView(
        inputs=list(_inputs(index)),
        provenance=[
            say("methods.versions", **versions, seed=data.config.seed),
            *(say("methods.hash", input=name, hash=digest) for name, digest in input_hashes(index)),
        ],
        method=[*(_outcome_methods(index) if data.groups else []), *_model_methods(index)],
        statuses=WORST_FIRST,
        thresholds=list(_thresholds(index)),
        limits=list(_limits(index)),
        glossary=[
            (key, say(f"glossary.{key}.term"), say(f"glossary.{key}.means", **words))
            for key in say.names_under("glossary")
            if key not in unused
        ],
    )


def _unused_terms(index: ReportIndex) -> set[str]:
    data = index.data
    has_errors = any(row.tpr is not None or row.fpr is not None for row in data.groups)
    needs: dict[tuple[str, ...], object] = {
        ("ale", "ice", "pdp"): data.pdp,
        ("shap",): data.shap,
        ("information_value", "weight_of_evidence"): data.iv,
        ("proxy",): data.proxies,
        ("neutralised",): data.alternatives,
        ("auc",): data.features or data.overall.auc is not None,
        ("calibration",): any(row.calibration is not None for row in data.groups),
        ("conditional_disparity",): data.strata,
        ("equalised_odds", "false_positive_rate", "true_positive_rate", "precision"): has_errors,
    }
    return {term for terms, need in needs.items() if not need for term in terms}


def input_hashes(index: ReportIndex) -> list[tuple[str, str]]:
    say, hashes = index.say, index.data.run.hashes
    return [
        (say(f"methods.inputs.{name}") if say.has(f"methods.inputs.{name}") else name, digest)
        for name, digest in hashes.items()
        if digest
    ]


def _inputs(index: ReportIndex) -> Iterator[str]:
    data, say, rows = index.data, index.say, index.data.rows
    cases = audit_cases(index) | ({"counts"} if data.config.data.count else set())
    yield say.variant(
        "methods.read", cases, read=rows.read, audited=rows.audited, count=rows.table_rows
    )
    yield from rules_in_words(rows, say)
    for part, role in vars(data.roles).items():
        if role and role.better is None:
            yield from _labels(say, part, role)
    if model := data.model:
        yield say.variant(
            "methods.model",
            ["saved"] if model.saved_with_version else [],
            kind=model.kind,
            library=" ".join(filter(None, [model.library, model.library_version])),
            saved_with=model.saved_with_version,
        )
    for finding in index.findings("score_mismatch"):
        if finding.value is not None:
            status = say(f"statuses.{finding.status}.name")
            yield say("methods.mismatch", share=finding.value, status=status)
    if data.stand_in:
        yield say("methods.stand_in", rows=data.stand_in.training_rows)
    yield from map(say.note, data.notes[:MOST_NOTES])
    if more := len(data.notes[MOST_NOTES:]):
        yield say("methods.more_notes", count=more)


def _labels(say: Catalogue, part: str, role: RoleSummary) -> Iterator[str]:
    if role.favourable:
        case = "default" if role.unfavourable else "none_unfavourable"
    else:
        case = "none_favourable" if role.unfavourable else "none_at_all"
    yield say(
        f"methods.labels.{case}",
        column=role.column,
        role=say(f"methods.roles.{part}"),
        favourable=say.commas(role.favourable),
        unfavourable=say.listed(role.unfavourable, 10),
    )
    if role.not_recorded:
        yield say("methods.not_recorded", column=role.column, labels=role.not_recorded)


def _outcome_methods(index: ReportIndex) -> Iterator[str]:
    data, say, rule = index.data, index.say, index.data.profile.reference
    applies = {
        "every_row": True,
        "counted_rates": any(not summary.is_inferred for summary in index.singles),
        "inferred_rates": any(summary.is_inferred for summary in index.singles),
        "means" if data.overall.auc is None else "means_and_auc": data.overall.scored,
        "holm": True,
        "segments": data.segments,
        "effective": data.overall.effective_rows is not None,
        "reference_tested": True,
        "regression": data.adjusted,
        "overrides": data.overrides,
    }
    yield from (say(f"methods.{key}") for key, is_so in applies.items() if is_so)
    cases = ["share"] if rule.smallest_share else []
    yield say.variant("methods.rivals", cases, count=rule.fewest_people, share=rule.smallest_share)
    if data.strata:
        yield say("methods.strata")


def _model_methods(index: ReportIndex) -> Iterator[str]:
    data, say = index.data, index.say
    if data.features:
        yield say("methods.sample", rows=data.rows.sampled)
    if data.shap and data.shap.method:
        key = "methods.shap_walks" if data.shap.walks else "methods.shap"
        named = f"methods.shap_methods.{data.shap.method}"
        yield say(
            key, method=say(named) if say.has(named) else data.shap.method, count=data.shap.walks
        )
    if data.pdp:
        yield say("methods.pdp", rows=max(effect.rows for effect in data.pdp))


def _thresholds(index: ReportIndex) -> Iterator[Threshold]:
    data, say = index.data, index.say
    own = overridden(data)
    ran = [check for check in CHECKS if index.findings(check) and not index.obstacle(check)]
    for key in dict.fromkeys([*data.thresholds, *ran]):
        if key not in own and key not in ran:
            continue
        spec = CHECKS.get(key)
        shared = threshold_key(key) if spec else key
        limit = data.thresholds.get(shared)
        if limit is None:
            value, source = say.format("exact", None), ""
        else:
            value = say.format("exact", limit)
            if spec and spec.style == "points":
                value = say("findings.points", value=say.format("plain_points", limit))
            source = data.profile.threshold_sources.get(
                shared, say("methods.thresholds.convention")
            )
        if key == "adjusted_gap":
            value = thresholds_in_words(index)
        yield Threshold(
            check=title(say, key),
            raised_when=say(f"checks.{key}.raised_when") if spec else "",
            value=value,
            source=say("methods.thresholds.overridden") if shared in own else source,
            is_overridden=shared in own,
        )


def _limits(index: ReportIndex) -> Iterator[str]:
    say = index.say
    yield from (say(f"methods.limits.{key}") for key in say.names_under("methods.limits"))
    for entry in unassessed(index):
        yield say(
            "methods.not_assessed_for" if entry.subjects else "methods.not_assessed",
            checks=say.listed(entry.checks, len(entry.checks)),
            subjects=say.listed(entry.subjects, 8),
            reason=entry.reason,
        )
