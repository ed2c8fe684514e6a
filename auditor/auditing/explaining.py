"""Runs the analyses of the sample, and accounts for those that cannot run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from auditor.analyses import alternatives, flip, gaps, pdp, proxies, shap_values, stand_in_use
from auditor.analyses.study import Study
from auditor.auditing.prepare import Inputs
from auditor.auditing.studies import Explainable
from auditor.findings import Check, Finding, not_assessed


@dataclass
class Explanations:
    proxies: proxies.ProxyResult
    shap: shap_values.ShapResult | None = None
    gaps: "list[gaps.Gap]" = field(default_factory=list)
    flips: list[flip.Flip] = field(default_factory=list)
    effects: pdp.PdpResult | None = None
    alternatives: "alternatives.AlternativesResult | None" = None
    findings: list[Finding] = field(default_factory=list)


def explain(
    inputs: Inputs, study: Study, subject: Explainable, stage: Callable[[str], None]
) -> Explanations:
    stage("Looking for proxies")
    found = Explanations(proxies.measure(study))
    reliances = None
    if model := subject.study:
        stage("Explaining the model by group")
        found.shap = shap_values.measure(model)
        found.flips = flip.measure(model)
        stage("Tracing gaps to features")
        found.gaps = gaps.measure(model)
        reliances = gaps.reliances(found.shap, found.gaps, model)
        stage("Searching for alternatives")
        found.alternatives = alternatives.measure(model, found.gaps)
        stage("Measuring feature effects")
        found.effects = pdp.measure(model, inputs.pairs)
        uses = flip.judge(found.flips, model)
        if subject.target is not None:
            uses = [stand_in_use.judge_again(use, model, subject.target) for use in uses]
            used = {use.attribute for use in uses if use.status == "flagged"}
            found.flips = [each for each in found.flips if each.attribute in used]
        found.findings += uses
        found.findings += shap_values.judge(found.shap, model)
        found.findings += pdp.judge(found.effects, model)
    if study.features:
        found.findings += proxies.judge(found.proxies, study, reliances)
    found.findings += _left_over(inputs, study, subject)
    if subject.stand_in:
        found.findings = [
            replace(finding, status="review") if finding.status == "flagged" else finding
            for finding in found.findings
        ]
    return found


def _left_over(inputs: Inputs, study: Study, subject: Explainable) -> Iterator[Finding]:
    """A finding for each check that had nothing to look at, so that none is silently absent."""
    layout, model = inputs.layout, subject.study
    if subject.obstacle:
        yield not_assessed("pdp_correlation", None, subject.obstacle)
        yield not_assessed("ice_crossing", None, subject.obstacle)
    groups_of = {attribute.name: attribute.groups for attribute in layout.single_attributes}
    for name in inputs.config.protected:
        is_feature = any(feature.attribute == name for feature in layout.features)
        if subject.obstacle or (inputs.config.model.fit == "outcome" and not is_feature):
            yield not_assessed("protected_input", name, subject.obstacle or "no_real_model")
        elif not is_feature:
            yield Finding("protected_input", "within", name, details={"is_input": False})
        obstacles: dict[Check, str | None] = {
            "proxy": None if layout.features else "no_features",
            "shap_gap": subject.obstacle,
        }
        for check, obstacle in obstacles.items():
            if obstacle or name not in groups_of:
                yield not_assessed(check, name, obstacle or "inferred_groups")
            else:
                studied = model if model and check == "shap_gap" else study
                yield from _too_small(check, name, groups_of[name], studied)


def _too_small(check: Check, name: str, groups: tuple[str, ...], study: Study) -> Iterator[Finding]:
    compared = {g.name for c in study.comparisons if c.attribute == name for g in c.groups}
    for group in [group for group in groups if group not in compared] if compared else [None]:
        yield Finding(check, "not_assessed", name, group, reason="too_few_to_explain")
