"""Small tables and shortcuts for tests of whole audits."""

import json

import pandas as pd
from pypdf import PdfReader
from typer.testing import CliRunner

import auditor
from auditor.cli import app

DECIDED = {"decision": {"column": "selected", "favourable": 1}}


def counted(**groups):
    """A count table from each group's (selected, people)."""
    rows = [
        (name, selected, people)
        for name, (yes, total) in groups.items()
        for selected, people in [(1, yes), (0, total - yes)]
    ]
    return pd.DataFrame(rows, columns=["group", "selected", "n"])


def audit_counts(table, protected=None, **settings):
    config = {"data": {**DECIDED, "count": "n"}, "protected": {"group": protected}, **settings}
    return auditor.audit(config, data=table).contents


def group(report, name, attribute=None):
    [found] = [
        record
        for record in report["groups"]
        if record["group"] == name and attribute in (None, record["attribute"])
    ]
    return found


def findings(report, check, **fields):
    wanted = {"check": check, **fields}
    return [f for f in report["findings"] if all(f[key] == wanted[key] for key in wanted)]


def finding(report, check, **fields):
    [found] = findings(report, check, **fields)
    return found


def command(*arguments, env=None):
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)


def stored(folder):
    return json.loads((folder / "report.json").read_bytes())


def pdf_pages(folder):
    """Each page's text, with single spaces."""
    return [
        " ".join(page.extract_text().split()) for page in PdfReader(folder / "report.pdf").pages
    ]
