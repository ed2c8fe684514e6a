"""The check of direct use: a flip test on the model, or a test of need on a stand-in."""

from auditor.analyses.context import Context, Result, once
from auditor.analyses.protected_input import flip_test, stand_in_use
from auditor.analyses.sample_data import explainable
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.protected_input import DirectUsePart


@once("Testing for direct use")
def run(context: Context) -> Result[DirectUsePart]:
    subject = explainable(context)
    flips, findings = [], []
    if model := subject.data:
        flips = flip_test.measure(model)
        findings = flip_test.judge(flips, model)
        if subject.target is not None:
            findings = [stand_in_use.judge_again(use, model, subject.target) for use in findings]
            used = {use.attribute for use in findings if use.status == "flagged"}
            flips = [flip for flip in flips if flip.attribute in used]
    for name in context.config.protected:
        is_feature = any(feature.attribute == name for feature in context.roles.features)
        if subject.obstacle or (context.config.model.fit == "outcome" and not is_feature):
            reason = subject.obstacle or "no_real_model"
            findings.append(not_assessed("protected_input", name, reason))
        elif not is_feature:
            findings.append(Finding("protected_input", "within", name, details={"is_input": False}))
    return Result(DirectUsePart(flips=flips), findings)
