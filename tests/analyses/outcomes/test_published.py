"""Figures that others have published, reproduced from public data."""

import pytest

import auditor
from tests.helpers.audits import finding, findings, group


def test_compas_error_rates_are_propublicas(public_data):
    config = {
        "data": {
            "path": public_data / "compas_counts.csv",
            "outcome": {"column": "two_year_recid", "favourable": 0},
            "score": {"column": "decile_score", "better": "lower", "threshold": 4},
            "count": "n",
        },
        "protected": {"race": {"reference": "Caucasian"}},
    }
    report = auditor.audit(config).contents
    black, white = group(report, "African-American"), group(report, "Caucasian")
    # ProPublica's positive is a high risk; ours is the favourable side.
    assert [black[cell] for cell in ("tp", "fn", "fp", "tn")] == [990, 805, 532, 1369]
    assert (1 - black["tpr"], black["fpr"]) == pytest.approx((0.4485, 0.2799), abs=5e-5)
    assert (1 - white["tpr"], white["fpr"]) == pytest.approx((0.2345, 0.4772), abs=5e-5)
    assert (black["precision"], white["precision"]) == pytest.approx((0.65, 0.71), abs=5e-3)
    assert report["rows"]["audited"] == 7214
    statuses = {f["status"] for f in findings(report, "error_rate", group="African-American")}
    assert statuses == {"flagged"}
    assert black["smd"] < 0 < black["mean_score"] - white["mean_score"]


def test_berkeley_gap_reverses_within_departments(public_data):
    config = {
        "data": {
            "path": public_data / "berkeley_counts.csv",
            "decision": {"column": "admitted", "favourable": 1},
            "count": "n",
            "strata": ["dept"],
        },
        "protected": {"gender": {}},
    }
    report = auditor.audit(config).contents
    raw = finding(report, "impact_ratio", group="Female")
    adjusted = finding(report, "conditional_impact", group="Female")
    assert (raw["status"], raw["value"]) == ("flagged", pytest.approx(557 / 1835 / (1198 / 2691)))
    # Department A favours women and the others do not, so one ratio does not describe them all.
    assert (adjusted["status"], adjusted["reason"]) == ("inconclusive", "segments_disagree")
    assert adjusted["value"] > 1
    assert finding(report, "segment_impact", status="flagged")["id"].endswith("male:a")
    assert adjusted["details"]["disagrees"] and adjusted["details"]["reverses"]
    assert group(report, "Female")["conditional_disparity"] < 0


LOCAL_LAW_144 = {
    "Hispanic or Latino": (0.841, 0.827),
    "White": (1.000, 0.981),
    "Black or African American": (0.806, 0.876),
    "Native Hawaiian or Pacific Islander": (0.815, 0.898),
    "Asian": (0.997, 0.877),
    "Native American or Alaska Native": (0.878, 0.789),
    "Two or More Races": (0.866, 0.860),
}


@pytest.mark.parametrize("profile", ["default", "nyc-ll144"])
def test_local_law_144_example(public_data, profile):
    config = {
        "data": {
            "path": public_data / "ll144_counts.csv",
            "decision": {"column": "selected", "favourable": 1},
            "count": "n",
        },
        "protected": {"race_ethnicity": {}, "sex": {}},
        "profile": profile,
    }
    report = auditor.audit(config).contents
    assert group(report, "Female")["impact_ratio"] == pytest.approx(0.979, abs=5e-4)
    for race, ratios in LOCAL_LAW_144.items():
        ours = [group(report, f"{race} × {sex}")["impact_ratio"] for sex in ("Male", "Female")]
        assert ours == pytest.approx(ratios, abs=5e-4)
    small = finding(report, "impact_ratio", group="Native American or Alaska Native × Female")
    assert (small["status"], round(small["value"], 3)) == ("inconclusive", 0.789)
    assert small["details"]["more_in_group"] > 17


GERMAN_IVS = {
    "checking_status": 0.6660115034,
    "credit_history": 0.2932335474,
    "savings": 0.1960095569,
    "purpose": 0.1691950657,
    "property": 0.1126382624,
    "employment_since": 0.0864336310,
    "housing": 0.0832934336,
    "other_installment_plans": 0.0576145420,
    "personal_status": 0.0446706776,
    "foreign_worker": 0.0438774120,
    "other_debtors": 0.0320193220,
    "installment_rate": 0.0263220901,
    "existing_credits": 0.0132665242,
    "job": 0.0087627657,
    "telephone": 0.0063776050,
    "residence_since": 0.0035887732,
}


def test_german_credit_information_values_are_pdtoolkits(public_data):
    report = auditor.audit("configs/german-credit.yaml", data=public_data / "german.csv").contents
    ivs = {record["feature"]: record for record in report["iv"]}
    assert {name: ivs[name]["iv"] for name in GERMAN_IVS} == pytest.approx(GERMAN_IVS, abs=1e-9)
    woe = sorted(each["woe"] for each in ivs["checking_status"]["bins"])
    assert woe == pytest.approx(
        [-0.8180987057, -0.4013917827, 0.4054651081, 1.1762632229], abs=1e-9
    )
    assert [f["feature"] for f in findings(report, "suspicious_iv", status="review")] == [
        "checking_status"
    ]
    women = group(report, "female")  # as in AIF360's notebook
    assert women["difference"] == pytest.approx(-0.0748013090229, abs=1e-11)
    assert women["impact_ratio"] == pytest.approx(0.896567328205, abs=1e-11)


def test_adult_rates_and_proxy(public_data):
    report = auditor.audit("configs/adult.yaml", data=public_data / "adult.csv").contents
    women, men = group(report, "Female"), group(report, "Male")
    assert [(g["selected"], g["rows"]) for g in (women, men)] == [(1769, 16192), (9918, 32650)]
    assert women["impact_ratio"] == pytest.approx(0.3597, abs=5e-5)
    proxy = finding(report, "proxy", attribute="sex", feature="relationship", measure=None)
    # The model is a stand-in, so this is as bad as it can get.
    assert proxy["status"] == "review"


@pytest.mark.parametrize(
    ("config", "table", "feature", "partners"),
    [
        ("automobile", "automobile", "engine_size", {"horsepower", "curb_weight"}),
        ("bike-sharing", "bike_day", "temp", {"atemp"}),
    ],
)
def test_regression_examples_warn_of_correlation(public_data, config, table, feature, partners):
    report = auditor.audit(f"configs/{config}.yaml", data=public_data / f"{table}.csv").contents
    assert finding(report, "pdp_correlation", feature=feature)["status"] == "review"
    [curve] = [record for record in report["pdp"] if record["feature"] == feature]
    assert partners & set(curve["depends_on"])
