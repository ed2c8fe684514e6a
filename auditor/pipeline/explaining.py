"""Runs the analyses of the sample, and accounts for those that cannot run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from auditor.analyses.alternatives import comparison
from auditor.analyses.attribution import gap_by_feature, shap_by_group
from auditor.analyses.effects import pdp
from auditor.analyses.inputs import SampleData
from auditor.analyses.protected_input import flip_test, stand_in_use
from auditor.analyses.proxies import detection
from auditor.findings import Check, Finding, not_assessed
from auditor.pipeline.analysis_inputs import Explainable
from auditor.pipeline.open_inputs import Inputs


@dataclass
class Explanations:
    proxies: detection.ProxyResult
    shap: shap_by_group.ShapResult | None = None
    gaps: list[gap_by_feature.Gap] = field(default_factory=list)
    flips: list[flip_test.Flip] = field(default_factory=list)
    effects: pdp.PdpResult | None = None
    alternatives: comparison.AlternativesResult | None = None
    findings: list[Finding] = field(default_factory=list)


def explain(
    inputs: Inputs, data: SampleData, subject: Explainable, stage: Callable[[str], None]
) -> Explanations:
    stage("Looking for proxies")
    found = Explanations(detection.measure(data))
    reliances = None
    if model := subject.data:
        stage("Explaining the model by group")
        found.shap = shap_by_group.measure(model)
        found.flips = flip_test.measure(model)
        stage("Tracing gaps to features")
        found.gaps = gap_by_feature.measure(model)
        reliances = gap_by_feature.reliances(found.shap, found.gaps, model)
        stage("Searching for alternatives")
        found.alternatives = comparison.measure(model, found.gaps)
        stage("Measuring feature effects")
        found.effects = pdp.measure(model, inputs.pairs)
        uses = flip_test.judge(found.flips, model)
        if subject.target is not None:
            uses = [stand_in_use.judge_again(use, model, subject.target) for use in uses]
            used = {use.attribute for use in uses if use.status == "flagged"}
            found.flips = [each for each in found.flips if each.attribute in used]
        found.findings += uses
        found.findings += shap_by_group.judge(found.shap, model)
        found.findings += pdp.judge(found.effects, model)
    if data.features:
        found.findings += detection.judge(found.proxies, data, reliances)
    found.findings += _left_over(inputs, data, subject)
    if subject.stand_in:
        found.findings = [
            replace(finding, status="review") if finding.status == "flagged" else finding
            for finding in found.findings
        ]
    return found


def _left_over(inputs: Inputs, data: SampleData, subject: Explainable) -> Iterator[Finding]:
    """A finding for each check that had nothing to look at, so that none is silently absent."""
    roles, model = inputs.roles, subject.data
    if subject.obstacle:
        yield not_assessed("pdp_correlation", None, subject.obstacle)
        yield not_assessed("ice_crossing", None, subject.obstacle)
    groups_of = {attribute.name: attribute.groups for attribute in roles.single_attributes}
    for name in inputs.config.protected:
        is_feature = any(feature.attribute == name for feature in roles.features)
        if subject.obstacle or (inputs.config.model.fit == "outcome" and not is_feature):
            yield not_assessed("protected_input", name, subject.obstacle or "no_real_model")
        elif not is_feature:
            yield Finding("protected_input", "within", name, details={"is_input": False})
        obstacles: dict[Check, str | None] = {
            "proxy": None if roles.features else "no_features",
            "shap_gap": subject.obstacle,
        }
        for check, obstacle in obstacles.items():
            if obstacle or name not in groups_of:
                yield not_assessed(check, name, obstacle or "inferred_groups")
            else:
                examined = model if model and check == "shap_gap" else data
                yield from _too_small(check, name, groups_of[name], examined)


def _too_small(
    check: Check, name: str, groups: tuple[str, ...], data: SampleData
) -> Iterator[Finding]:
    compared = {g.name for c in data.comparisons if c.attribute == name for g in c.groups}
    for group in [group for group in groups if group not in compared] if compared else [None]:
        yield Finding(check, "not_assessed", name, group, reason="too_few_to_explain")
