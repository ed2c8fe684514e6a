"""The public HMDA loan/application register, whose columns and codes the CFPB publishes."""

from collections.abc import Mapping, Sequence

from auditor.cli.starter.plan import AGE_BANDS, GuessedAttribute, StarterPlan
from auditor.cli.starter.survey import SurveyedColumn, survey
from auditor.data import Table
from auditor.data.vocabulary import is_non_answer, name_words

APPROVED, DENIED = ("1", "2"), ("3",)
EXEMPT = "1111"
# Known before the decision. Rates, fees, the purchaser and denial reasons follow from it.
AMOUNTS = (
    *("loan_amount", "loan_amount_000_s", "income", "applicant_income_000_s", "property_value"),
    *("loan_to_value_ratio", "combined_loan_to_value_ratio", "loan_term", "credit_score"),
    *("tract_minority_population_percent", "minority_population"),
    *("tract_to_msa_income_percentage", "tract_to_msamd_income"),
)
CODES = (
    *("loan_type", "loan_purpose", "lien_status", "occupancy_type", "owner_occupancy"),
    *("property_type", "construction_method", "total_units", "conforming_loan_limit"),
    *("debt_to_income_ratio", "applicant_credit_score_type", "reverse_mortgage"),
    *("open_end_line_of_credit", "business_or_commercial_purpose"),
)
# Each attribute's columns, the best first, and the reference that is customary.
ATTRIBUTES = {
    "race": (("derived_race", "applicant_race_1"), "White"),
    "ethnicity": (
        ("derived_ethnicity", "applicant_ethnicity_1", "applicant_ethnicity"),
        "Not Hispanic or Latino",
    ),
    "sex": (("derived_sex", "applicant_sex"), "Male"),
    "age": (("applicant_age", "applicant_age_above_62"), None),
}
GROUP_CODES: Mapping[str, Mapping[str | None, str]] = {
    "race": {
        "American Indian or Alaska Native": "1",
        "Asian": "2 21 22 23 24 25 26 27",
        "Black or African American": "3",
        "Native Hawaiian or Other Pacific Islander": "4 41 42 43 44",
        "White": "5",
        None: "6 7",
    },
    "ethnicity": {
        "Hispanic or Latino": "1 11 12 13 14",
        "Not Hispanic or Latino": "2",
        None: "3 4",
    },
    "sex": {"Male": "1", "Female": "2", "Both": "6", None: "3 4"},
}


def register_plan(table: Table) -> StarterPlan | None:
    """None unless the table is laid out like the register, with `action_taken` in codes."""
    header = {name: "_".join(name_words(name)) for name in table.columns}
    if "action_taken" not in header.values():
        return None
    known = {"action_taken", *AMOUNTS, *CODES}.union(*(names for names, _ in ATTRIBUTES.values()))
    columns = survey(table, [name for name in table.columns if header[name] in known])
    named = {header[column.name]: column for column in columns}
    action = named["action_taken"]
    protected = [
        _attribute(kind, named[found[0]], reference)
        for kind, (names, reference) in ATTRIBUTES.items()
        if (found := [name for name in names if name in named])
    ]
    if not (protected and action.rows_of and set(action.rows_of) <= set("12345678")):
        return None
    plan = StarterPlan(decision=action, protected=protected, is_hmda=True)
    plan.favourable = _present(APPROVED, action) or list(APPROVED)
    plan.where = {action.name: _present(APPROVED + DENIED, action) or list(APPROVED + DENIED)}
    for name, column in named.items():
        if name not in AMOUNTS + CODES or column.kind == "unreadable":
            continue
        is_code = name in CODES
        if len(column.rows_of) == 1 or (not column.rows_of and column.sample.isna().all()):
            continue
        if column.rows_of and all(map(is_non_answer, column.rows_of)):
            continue
        plan.features.append(column)
        if is_code:
            plan.categorical.append(column.name)
        # An income of 1111 is $1,111,000.
        if is_code and (marks := _present(("NA", "Exempt", EXEMPT), column)):
            plan.missing[column.name] = marks
        elif not is_code and column.kind != "number":
            plan.missing[column.name] = ["Exempt"]
    used = {action, *plan.features, *(attribute.column for attribute in protected)}
    if unused := [name for name in header if named.get(header[name]) not in used]:
        plan.left_out["register"] = unused
    return plan


def _present(codes: Sequence[str], column: SurveyedColumn) -> list[str]:
    return [code for code in codes if code in column.rows_of]


def _attribute(kind: str, column: SurveyedColumn, reference: str | None) -> GuessedAttribute:
    attribute = GuessedAttribute(column.name, kind, column)
    groups = set(column.rows_of)
    if column.kind == "number" and kind == "age":
        attribute.settings["bins"] = AGE_BANDS
    elif column.kind == "number":
        found = {g: _present(codes.split(), column) for g, codes in GROUP_CODES[kind].items()}
        merge = {group: codes for group, codes in found.items() if group and codes}
        attribute.settings = {"merge": merge} | ({"unknown": found[None]} if found[None] else {})
        groups = set(merge)
    if reference in groups:
        attribute.settings["reference"] = reference
    return attribute
