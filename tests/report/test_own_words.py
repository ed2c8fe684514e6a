import numpy as np
import pandas as pd
from bs4 import BeautifulSoup

import auditor
from auditor.report.documents import draw


def test_the_outcomes_section_uses_page_one_s_word_for_the_decision():
    rng = np.random.default_rng(0)
    sex, score = rng.choice(["F", "M"], 2000), rng.random(2000)
    table = pd.DataFrame({"sex": sex, "score": score - 0.2 * (sex == "F")})
    table["hired"] = (table.score > 0.4).astype(int)
    table["did_well"] = pd.Series(rng.random(2000) < score).astype("Int64").mask(table.index < 300)
    roles = {
        "decision": {"column": "hired", "favourable": 1},
        "outcome": {"column": "did_well", "favourable": 1},
        "score": {"column": "score", "better": "higher"},
    }
    report = auditor.audit({"data": roles, "protected": ["sex"]}, data=table).data
    page = BeautifulSoup(draw(report, ["html"], None).files["report.html"], "html.parser")
    text = " ".join(page.select_one("#outcomes").get_text(" ").split())
    for words in ("Not hired although", "of those hired", "odds of not being hired"):
        assert words in text
    assert "Hired" in [head.get_text().strip() for head in page.select("#outcomes thead th")]
    assert "selected" not in text.lower()
