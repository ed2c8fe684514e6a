"""Whether the attributes that a rulebook's requirement is about were audited."""

from auditor.config.profile import Requirement
from auditor.data.vocabulary import ATTRIBUTE_NAMES, RACE, SEX, name_words, vocabulary_of
from auditor.schema.report import ReportData

_NAMES = {
    "sex": ATTRIBUTE_NAMES["sex"],
    "race": ATTRIBUTE_NAMES["race"] | ATTRIBUTE_NAMES["ethnicity"],
    "age": ATTRIBUTE_NAMES["age"],
}
_LABELS = {"sex": SEX, "race": RACE}


def unaudited(requirement: Requirement, data: ReportData) -> list[str]:
    """Those that no judged attribute stands for, by its name or by its groups' labels."""
    judged = {
        f.attribute
        for f in data.findings
        if f.check == (requirement.check or "impact_ratio") and f.status != "not_assessed"
    }

    def stands_for(attribute: str, wanted: str) -> bool:
        if _NAMES[wanted] & set(name_words(attribute)):
            return True
        groups = [g.group for g in data.groups if g.attribute == attribute and not g.is_unknown]
        return wanted in _LABELS and vocabulary_of(groups) is _LABELS[wanted]

    return [
        wanted
        for wanted in requirement.attributes
        if not any(stands_for(name, wanted) for name in data.config.protected if name in judged)
    ]
