"""Page one names what a model does not record, until something settles it."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.linear_model import LogisticRegression
from xgboost import XGBClassifier

import auditor

FEATURES = ["income", "debt"]
ORDER, MISSING, OFFSET = "order of training", "stands for missing", "had no offset"


@pytest.mark.parametrize(
    ("is_booster", "has_names", "stated", "is_recorded", "expected"),
    [
        (False, True, {}, False, []),
        (False, False, {}, False, [ORDER]),
        (True, False, {}, False, [ORDER, MISSING, OFFSET]),
        (True, True, {"missing": "none"}, False, [OFFSET]),
        (True, True, {"missing": "none", "offset": "none"}, False, []),
        (True, False, {}, True, []),
    ],
)
def test_what_is_assumed_is_on_page_one(
    tmp_path, is_booster, has_names, stated, is_recorded, expected
):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(600, 2)), columns=FEATURES)
    x = table if has_names else table.to_numpy()
    model = XGBClassifier(n_estimators=5) if is_booster else LogisticRegression()
    model.fit(x, (table.income - table.debt > rng.logistic(size=600)) * 1)
    table = table.assign(sex=rng.choice(["F", "M"], 600), recorded=model.predict_proba(x)[:, 1])
    score = {"score": {"column": "recorded", "better": "higher"}} if is_recorded else {}
    config = {
        "data": {"features": FEATURES, **score},
        "model": {"favourable": 1, **stated},
        "protected": {"sex": {}},
    }
    folder = auditor.audit(config, data=table, model=model).save(tmp_path / "out", formats=["html"])
    page = BeautifulSoup((folder / "report.html").read_text(), "html.parser")
    text = " ".join(page.find(id="summary").get_text().split())
    assert [phrase for phrase in (ORDER, MISSING, OFFSET) if phrase in text] == expected
    if len(expected) == 3:
        assert f"{ORDER}, that no number {MISSING} and that training {OFFSET}." in text
