"""The commands, as a user meets them."""

import json
import pickle
import re
import subprocess
import sys

import pandas as pd
import pytest
import skops.io

from tests.helpers.audits import command, finding, findings, stored

HEAVY = {"numpy", "pandas", "scipy", "sklearn", "matplotlib", "weasyprint", "shap", "pydantic"}


def python(code, *arguments, **options):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        capture_output=True,
        text=True,
        **options,
    )


def test_help_imports_no_heavy_library():
    code = "import sys, auditor.cli as c; c.app(['--help'], standalone_mode=0); print(*sys.modules)"
    printed = python(code, check=True).stdout.split()
    assert "explain" in printed and "auditor.cli" in printed
    assert not HEAVY & set(printed)


def test_the_demo_finds_its_three_planted_faults(demo):
    report = stored(demo)
    assert [f["feature"] for f in findings(report, "proxy", status="flagged")] == ["postcode"]
    warned = {f["feature"] for f in findings(report, "pdp_correlation", status="review")}
    assert warned == {"income", "credit_limit"}
    assert finding(report, "suspicious_iv", status="review")["feature"] == "reminders_sent"
    assert {f["status"] for f in findings(report, "impact_ratio", attribute="sex")} == {"within"}
    [remedy] = [option for option in report["alternatives"] if option["recommended"]]
    assert remedy["features"] == ["postcode"]
    assert command("verify", demo).exit_code == 0


def test_bad_input_gets_one_message_and_exit_2(demo, tmp_path):
    config = tmp_path / "audit.yaml"
    config.write_text((demo / "inputs/audit.yaml").read_text().replace("repaid", "repayed"))
    given = ["--data", demo / "inputs/applicants.csv", "--model", demo / "inputs/model.skops"]
    result = command("run", config, *given, "--out", tmp_path / "out")
    assert result.exit_code == 2 and not result.stdout and not (tmp_path / "out").exists()
    [line] = [n for n, text in enumerate(config.read_text().splitlines(), 1) if "outcome:" in text]
    assert result.stderr.splitlines()[-1] == (
        f"Error: {config}, line {line}, data.outcome: applicants.csv has no column 'repayed'. "
        "Did you mean 'repaid'?"
    )
    assert "Did you mean 'html'" in command("run", config, "--format", "htm").stderr


@pytest.mark.parametrize("name", ["run", "check", "explain"])
def test_a_pickle_loads_only_when_trusted(demo, tmp_path, name, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved = demo / "inputs/model.skops"
    model = skops.io.load(saved, trusted=skops.io.get_untrusted_types(file=saved))
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(model))
    extra = {"run": ["--format", "json"], "check": [], "explain": ["--row", 1]}[name]
    arguments = [name, demo / "inputs/audit.yaml", "--model", "model.pkl", *extra]
    refused = command(*arguments)
    assert refused.exit_code == 2 and "--trust-model" in refused.stderr
    assert command(*arguments, "--trust-model").exit_code == 0


def test_without_pango_the_rest_is_written(demo, tmp_path, monkeypatch):
    # WeasyPrint fails like this when the system library is missing.
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    config, out = demo / "inputs/audit.yaml", tmp_path / "out"
    result = python("from auditor.cli import app; app()", "run", config, "--out", out)
    assert result.returncode == 2 and "apt install libpango" in result.stderr
    assert "Traceback" not in result.stderr
    assert {path.name for path in out.glob("report.*")} == {"report.html", "report.json"}


def test_check_shows_how_everything_was_read(demo):
    people = pd.read_csv(demo / "inputs/applicants.csv").ethnicity.value_counts()
    printed = command("check", demo / "inputs/audit.yaml").stdout
    for line in [
        "favourable: yes; unfavourable: no",
        f"Group B: {people['Group B']:,}",
        "postcode: 9 labels",
        "income: number",
        "probability of “yes” is 0.6 or higher",
    ]:
        assert line in printed


def test_explain_gives_the_models_score_and_reasons_in_plain_names(demo, tmp_path):
    table = pd.read_csv(demo / "inputs/applicants.csv")
    saved = demo / "inputs/model.skops"
    model = skops.io.load(saved, trusted=skops.io.get_untrusted_types(file=saved))
    scores = model.predict_proba(table)[:, 1]
    row = int(pd.Series(scores).where(table.postcode == "E1").idxmin())
    picture = tmp_path / "why.svg"
    arguments = ["explain", demo / "inputs/audit.yaml", "--row", row + 1, "--out", picture]
    printed = command(*arguments).stdout
    assert float(re.search(r"Score: ([\d.]+)", printed)[1]) == pytest.approx(scores[row], rel=0.01)
    assert "Decision: unfavourable" in printed and f"line {row + 2:,}" in printed
    reasons = re.findall(r"^  \d\. (.+): −", printed, re.MULTILINE)
    assert "Postcode = E1" in reasons and len(reasons) <= 4
    assert "Postcode = E1" in picture.read_text()
    assert "--overwrite" in command(*arguments).stderr
    assert "rows 1 to 12,000" in command(*arguments[:2], "--row", 0).stderr


def test_init_leaves_only_the_favourable_label_to_fill_in(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.read_csv(demo / "inputs/applicants.csv")[:600]
    table.insert(0, "Applicant ID", range(7000, 7600))
    table.insert(1, "contact", [f"person{i}@example.org" for i in range(600)])
    table.rename(columns={"purpose": "purpose: #1"}).to_csv("my data.csv", index=False)
    starter = command("init", "my data.csv").stdout
    assert "example.org" not in starter and 'identifiers: "Applicant ID", contact' in starter

    (tmp_path / "audit.yaml").write_text(starter)
    unfinished = command("check", "audit.yaml")
    assert unfinished.exit_code == 2 and "`favourable`" in unfinished.stderr
    (tmp_path / "audit.yaml").write_text(starter.replace("favourable:  ", "favourable: yes"))
    assert command("run", "audit.yaml", "--out", "out", "--format", "json").exit_code == 0
    report = stored(tmp_path / "out")
    assert list(report["config"]["protected"]) == ["ethnicity", "sex"]
    assert {f["feature"] for f in report["features"]} == {
        *("postcode", "purpose: #1", "income", "credit_limit"),
        *("debt_ratio", "years_employed", "reminders_sent"),
    }


def test_schema_is_json_schema():
    assert json.loads(command("schema").stdout)["required"] == ["data"]
