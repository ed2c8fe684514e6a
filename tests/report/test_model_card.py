import html
import re

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from auditor.errors import InputError
from auditor.report.model_card import card_markdown, card_metrics
from auditor.report.model_card_insert import END, START, update_readme
from auditor.schema.report import parse_report
from tests.helpers.audits import audit_counts, counted

AWKWARD = [
    "<script>alert(1)</script>",
    "{{ 7 * 7 }}",
    "a|b",
    "$10k-$20k",
    "=1+1",
    "_other_",
    "**bold** `code` ~~x~~ &amp; \\",
    "![x](y.png)",
    END,
    "Māori 中文",
    "yes",
]

THEIRS = """\
---
license: mit   # keep
tags: [ 'credit',  tabular ]
model-index:
  - name: lender
    results:
      # their own evaluation
      - task: {type: tabular-classification}
        dataset: {type: loans, name: Loans}
        metrics:
          - {type: accuracy, value: 0.90}

# about the language
language: en
---

# Lender

Some  text.
"""


def audited(*arguments, **settings):
    return parse_report(audit_counts(*arguments, **settings))


def rates(chosen=300, **more):
    return audited(counted(A=(600, 1000), B=(chosen, 1000), **more))


def insert(path, report):
    return update_readme(path, card_markdown(report, "0" * 64), card_metrics(report))


def metrics(path):
    results = ModelCard(path.read_text("utf-8-sig")).data.eval_results
    return {(r.metric_type, r.metric_config): r.metric_value for r in results}


def test_the_card_gives_results_findings_and_the_report_s_hash():
    card = card_markdown(rates(), "f" * 64)
    assert "| B | 1,000 | 30% | 0.50 |" in card and "| A (reference) |" in card
    assert "| Flagged | Impact ratio | group: B against A | 0.50 |" in card
    assert "f" * 64 in card


def test_a_small_group_is_withheld_and_cannot_be_had_by_subtraction():
    report = audited(counted(A=(603, 1004), B=(301, 998), Tiny=(0, 13)))
    published = card_markdown(report, "") + str(card_metrics(report))
    assert not re.search("Tiny|1,?004|998", published)
    assert "1 group of fewer than 20 people" in published and "Not listed" in published


def test_no_ratio_to_a_withheld_reference_is_published():
    report = audited(counted(A=(9, 12), B=(300, 1000)), {"reference": "A"})
    assert "0.40" not in card_markdown(report, "")
    assert [m["type"] for m in card_metrics(report).result["metrics"]] == ["selection_rate"]


@pytest.fixture(scope="module")
def awkward():
    table = counted(A=(600, 1000), **dict.fromkeys(AWKWARD, (300, 1000)))
    return audited(table, about={"purpose": "one\n# two"})


def test_users_text_stays_text_in_markdown(awkward, tmp_path):
    page = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(card_markdown(awkward, ""))
    )
    cells = {html.unescape(cell) for cell in re.findall(r"<td>([^<]*)</td>", page)}
    assert set(AWKWARD) <= cells and "<h1>" not in page
    path = tmp_path / "README.md"
    assert insert(path, awkward) and not insert(path, awkward)
    assert all(metrics(path)["impact_ratio", f"group={label}"] == 0.5 for label in AWKWARD)


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_rest_of_the_card_stays_byte_for_byte(tmp_path, mark, newline):
    path, original = tmp_path / "README.md", mark + THEIRS.replace("\n", newline)
    path.write_bytes(original.encode())
    path.chmod(0o640)
    insert(path, rates())
    first = path.read_bytes()
    assert not insert(path, rates()) and path.read_bytes() == first
    path.write_bytes(first + b"Added later.")
    insert(path, rates(450))
    assert (
        metrics(path)["impact_ratio", "group=B"] == 0.75 and metrics(path)["accuracy", None] == 0.9
    )
    text = path.read_bytes().decode()
    assert "0.50" not in text and text.count("\n") == text.count(newline)
    result = rf"      - task:{newline}.*?(?={newline * 2}# about){newline}"
    ours = rf"{result}|{newline}{START}.*{END}{newline}"
    assert re.sub(ours, "", text, flags=re.S) == original + "Added later."
    assert path.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Title\n\n---\n\ntext",
        "---\n---\n# Title\n",
        "---\nlicense: mit\n---",
        "---\nmodel-index:\nlicense: mit\n---\n",
        "---\nmodel-index: []\nlicense: mit\n---\n",
        "---\nmodel-index:\n- name: x\n  results: []\nlicense: mit\n---\n",
        "---\nmodel-index: [{name: x, results: []}]\nnote: |\n  text\n---\n",
    ],
)
def test_any_card_gets_metrics_that_hugging_face_reads(tmp_path, text):
    path = tmp_path / "README.md"
    path.write_text(text)
    assert insert(path, rates()) and not insert(path, rates())
    assert metrics(path)["selection_rate", "group=B"] == 0.3
    assert ModelCard(path.read_text("utf-8")).data.license == ("mit" if "mit" in text else None)


def test_stale_metrics_go_when_there_is_nothing_to_publish(tmp_path):
    path = tmp_path / "README.md"
    insert(path, rates())
    insert(path, audited(counted(A=(3, 9), B=(2, 9))))
    assert not ModelCard(path.read_text("utf-8")).data.eval_results


@pytest.mark.parametrize(
    "text",
    [f"{START}\nmine\n", f"{END}\n{START}\n", "---\na: [\n---\n", "---\nmodel-index: 3\n---\n"],
)
def test_a_card_that_cannot_be_edited_safely_is_left_alone(tmp_path, text):
    path = tmp_path / "README.md"
    path.write_text(text)
    with pytest.raises(InputError, match="README"):
        insert(path, rates())
    assert path.read_text() == text
