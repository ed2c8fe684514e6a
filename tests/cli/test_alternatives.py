"""`auditor alternatives` and `auditor run --challenger`, as a user runs them."""

import pytest
import skops.io
import yaml
from bs4 import BeautifulSoup
from pytest import approx
from sklearn.linear_model import LogisticRegression

from tests.analyses.alternatives.worlds import INPUTS, OUTCOME, config, lender
from tests.helpers.audits import command, finding, stored


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alternatives")
    past, now = (lender(4_000, seed, weight=0.25, shift=2.5) for seed in (1, 2))
    past.to_csv(folder / "train.csv", index=False)
    now.to_csv(folder / "rows.csv", index=False)
    skops.io.dump(LogisticRegression().fit(past[INPUTS], past.y), folder / "model.skops")
    model = {"path": "model.skops", "training": "train.csv", "budget": 50_000}
    settings = config(OUTCOME | {"path": "rows.csv"}, model=model)
    settings["report"] = {"sections": ["alternatives", "challenger"]}
    (folder / "audit.yaml").write_text(yaml.safe_dump(settings))
    result = command(
        "alternatives", folder / "audit.yaml", "--out", folder / "out", "--format", "html"
    )
    assert result.exit_code == 0, result.output
    [best] = [each for each in stored(folder / "out")["alternatives"] if each["recommended"]]
    return folder, result.output, best


def text_of(folder):
    return " ".join(BeautifulSoup((folder / "report.html").read_text(), "html.parser").text.split())


def test_the_record_has_every_candidate_and_the_saved_models(searched):
    folder, printed, best = searched
    assert "Found: the model retrained without area and twin" in printed
    assert best["model"] in printed
    text = text_of(folder / "out")
    assert all(f"{each['candidate']}. " in text for each in stored(folder / "out")["alternatives"])
    for said in "the profile bars a penalty", "narrows the gap by less than 0.05", best["model"]:
        assert said in text
    assert command("verify", folder / "out").exit_code == 0


def test_the_saved_model_is_a_better_challenger_and_audits_to_its_figures(searched):
    folder, _, best = searched
    saved, run = folder / "out" / best["model"], ("run", folder / "audit.yaml")
    result = command(*run, "--challenger", saved, "--out", folder / "both", "--format", "html")
    assert "the challenger is better than the current model in the impact ratio" in result.output
    [ratio] = [e for e in stored(folder / "both")["challenger"] if e["measure"] == "impact_ratio"]
    assert (ratio["challenger"], ratio["change"]) == (approx(best["impact_ratio"]), "improved")
    assert "It does without area and twin" in text_of(folder / "both")
    command(*run, "--model", saved, "--out", folder / "new", "--format", "json")
    assert finding(stored(folder / "new"), "impact_ratio")["value"] == approx(best["impact_ratio"])
