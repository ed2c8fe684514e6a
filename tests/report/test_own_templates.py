"""Each file in report.templates takes effect or is refused by name, and a language is a file."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from sklearn.linear_model import LogisticRegression

import auditor
from auditor.config.report import Appearance
from auditor.errors import InputError
from auditor.report.overrides import REPLACEABLE, check_templates
from auditor.resources import TEMPLATES
from auditor.wording import catalogue
from tests.helpers.audits import DECIDED, counted, pdf_pages
from tests.report.test_report import charts_of, text_of

RELEASED = Path(__file__).parent / "released"


def folder_with(parent, files):
    for name, text in files.items():
        (parent / "own" / name).parent.mkdir(parents=True, exist_ok=True)
        (parent / "own" / name).write_text(text, encoding="utf-8")
    return parent / "own"


def saved(parent, files, formats=("html",), **look):
    look = {"templates": folder_with(parent, files), **look}
    config = {"data": {**DECIDED, "count": "n"}, "protected": ["group"], "report": look}
    report = auditor.audit(
        config | {"about": {"name": "Loans"}}, data=counted(A=(50, 99), B=(9, 99))
    )
    return report.save(parent / "out", formats=formats)


def test_copies_of_the_first_releases_documented_files_still_work(tmp_path):
    files = {
        "sections/sign_off.html": (RELEASED / "sign_off.html").read_text("utf-8") + "<p>Ours</p>",
        "report.css": (RELEASED / "report.css").read_text("utf-8") + ".ours { color: red; }",
    }
    folder = saved(tmp_path, files)
    assert re.search(r"System: Loans\. Report: .* on 198 people.* Reviewer Ours", text_of(folder))
    assert ".ours" in (folder / "report.html").read_text("utf-8")


def test_the_card_a_sentence_and_an_included_file_take_effect(tmp_path):
    files = {
        "card.md.j2": "Card of {{ r.rows.audited }}: {{ say('card.title') }}",
        "locale/en/card.yaml": "title: Equity",
        "locale/en/checks/impact_ratio.yaml": "next_step: {default: 'Ring <b> about {group}.'}",
        "sections/sign_off.html": "{% include 'legal/notice.html' %}",
        "legal/notice.html": "Our notice",
        ".DS_Store": "",
    }
    folder = saved(tmp_path, files)
    assert (folder / "card.md").read_text("utf-8") == "Card of 198: Equity"
    assert "Ring <b> about B." in text_of(folder) and "Our notice" in text_of(folder)


def test_a_copy_of_every_shipped_template_is_accepted(tmp_path):
    for path in TEMPLATES.rglob("*.*"):
        if path.suffix[1:] in REPLACEABLE or "locale" in path.parts:
            (tmp_path / path.relative_to(TEMPLATES)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, tmp_path / path.relative_to(TEMPLATES))
    check_templates(Appearance(templates=tmp_path))


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("sentences.html", "", "locale/en/checks"),
        ("sign_off.html", "", "sections/sign_off.html"),
        ("terminal/run.txt", "", "replaces no template"),
        ("locale/en/card.yml", "title: x", "replaces no template"),
        ("report.css", "\n{% if %}", "line 2"),
        ("report.css", "{{ look.accent | nonsense }}", "nonsense"),
        ("sections/iv.html", "{{ draw('iv') }}", "`draw`"),
        ("sections/iv.html", "{% include 'gone.html' %}", "gone.html"),
        ("locale/en/card.yaml", "titel: x", "card.title"),
        ("locale/en/card.yaml", "by: By {atribute}", "It has: attribute"),
        ("locale/en/card.yaml", "by: By {attribute.__class__}", "has no argument"),
        ("locale/en/card.yaml", "by: By {attribute:loud}", "no format `loud`"),
        ("locale/en/card.yaml", "by: {attribute} x", "not valid YAML"),
        ("locale/en/card.yaml", "by: By {attribute", "brace"),
        ("locale/de.yaml", "card: {unlisted: {one: x}}", "`other`"),
    ],
)
def test_a_file_that_could_not_take_effect_is_refused_by_name(tmp_path, name, text, advice):
    with pytest.raises(InputError) as refusal:
        check_templates(Appearance(templates=folder_with(tmp_path, {name: text})))
    assert str(Path(name)) in str(refusal.value) and advice in str(refusal.value)


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match=r"report\.language.*locale/fr\.yaml"):
        check_templates(Appearance(language="fr"))


CYRILLIC = {ord(c): chr(0x430 + i % 26) for i, c in enumerate(map(chr, range(65, 91)))}
CYRILLIC |= {code + 32: letter for code, letter in CYRILLIC.items()}


def pseudo_language():
    """Every sentence with its letters changed, and its arguments kept."""

    def changed(entry):
        if isinstance(entry, dict):
            return {form: changed(text) for form, text in entry.items()}
        return re.sub(r"(\{.*?\})|[A-Za-z]+", lambda m: m[1] or m[0].translate(CYRILLIC), entry)

    settings = ("language.plural_rule", "language.plural_forms", "language.direction")
    entries = {k: changed(entry) for k, entry in catalogue().entries.items() if k not in settings}
    return yaml.safe_dump(entries, allow_unicode=True)


def test_another_language_leaves_no_english_in_the_page_the_charts_or_the_card(tmp_path):
    rng, rows = np.random.default_rng(0), 1500
    table = pd.DataFrame({"φυλή": rng.choice(["Α", "Β"], rows), "είδος": rng.choice(2, rows)})
    x = pd.DataFrame(
        {"ένα": rng.normal(-1.5 * (table["φυλή"] == "Β")), "δύο": rng.normal(size=rows)}
    )
    x["τρία"] = x["δύο"] + rng.normal(0, 0.2, rows)
    table = table.join(x).assign(ψ=(x.sum(axis=1) + rng.logistic(size=rows) > 0).astype(int))
    rulebook = {"title": "Κανών", "as_of": "2027-01-01", "requirements": [{"asks": "Τι;"}]}
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rulebook))
    config = {
        "data": {"outcome": {"column": "ψ", "favourable": 1}, "strata": ["είδος"]},
        "title": "Έλεγχος",
        "protected": ["φυλή"],
        "profile": str(tmp_path / "rules.yaml"),
        "model": {"budget": 200_000},
        "report": {
            "language": "xx",
            "templates": folder_with(tmp_path, {"locale/xx.yaml": pseudo_language()}),
        },
    }
    model = LogisticRegression().fit(x, table["ψ"])
    first = auditor.audit(config, data=table[:700], model=model).save(tmp_path / "1", formats=[])
    report = auditor.audit(config, data=table[700:], model=model, previous=first)
    folder = report.save(tmp_path / "2", formats=["html"])
    page = (folder / "report.html").read_text("utf-8")
    soup = BeautifulSoup(page, "html.parser")
    assert soup.html["lang"] == "xx" and len(soup("section")) > 12
    shown = [soup.get_text(" "), (folder / "card.md").read_text("utf-8")]
    shown += [tag.get(name, "") for tag in soup() for name in ("alt", "aria-label", "title")]
    shown += [" ".join(chart.itertext()) for chart in charts_of(page)]
    text = " ".join(shown)
    # Ids, hashes, and the names of files, classes and libraries are the same in every language.
    for name in sorted((f["id"] for f in report.findings), key=len, reverse=True):
        text = text.replace(name, "")
    text = re.sub(r"\b[0-9a-f]{12,}\b|\S+\.(csv|json)|LogisticRegression|scikit-learn", "", text)
    english = sorted(set(re.findall(r"[A-Za-z]{2,}[ A-Za-z0-9]*", text)))
    assert not english, " | ".join(english)


def test_the_pdfs_page_numbers_are_in_the_language_too(tmp_path):
    files = {"locale/de/page.yaml": """number: 'Seite {page} von {pages} "</style>'"""}
    [first, *others] = pdf_pages(saved(tmp_path, files, ["pdf"], language="de", sections=[]))
    assert f'Seite 1 von {len(others) + 1} "</style>' in first
