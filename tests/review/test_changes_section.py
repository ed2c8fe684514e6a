"""What the reader is told of a change, and in what order."""

from auditor.report.index import ReportIndex
from auditor.report.sections.changes import build
from auditor.schema.report import parse_report
from auditor.wording import catalogue
from tests.helpers.audits import audit_counts, counted
from tests.helpers.quarters import reviewed


def rates(protected=None, dispositions=(), **chosen):
    table = counted(**{name: (count, 2000) for name, count in chosen.items()})
    return audit_counts(table, protected, dispositions=list(dispositions))


def view(*reviews):
    contents = reviewed(reviews[-1], reviews[:-1])
    return build(ReportIndex(parse_report(contents), catalogue()))


def test_a_value_against_the_earlier_reference_is_given_with_today_s():
    shown = view(rates(A=1200, B=600, C=1000), rates(A=1000, B=1120, C=1167)).comparison
    rows = shown.changes.table["screen"].rows
    [row] = [row for row in rows if "impact_ratio:group:b" in row[1].notes]
    kind, finding, then, now, status_then, status_now = row
    assert (kind.text, then.text, now.text) == ("Resolved", "0.50", "1.12")
    assert (status_then.status, status_now.status) == ("flagged", "within")
    assert finding.text.endswith("against A")
    [chart] = [f for f in shown.figures if f.title.startswith("Impact ratio, B")]
    for text in (" ".join(finding.notes), shown.news, chart.how):
        assert "against today's, C, the value is 0.96" in text


def test_what_got_worse_is_charted_and_listed_first():
    steady = dict.fromkeys("BCDEF", 400)
    before, after = (rates({"reference": "A"}, A=1200, **steady, Z=z) for z in (1200, 900))
    shown = view(before, after).comparison
    assert shown.figures[0].title == "Impact ratio, Z (group), against A: new."
    assert shown.changes.table["print"].rows[0][1].notes == ["impact_ratio:group:z"]
    assert "impact ratio for Z (group), against A, from 1.00 to 0.75" in shown.news


def test_a_slow_slide_and_an_overdue_remedy_are_on_page_one():
    remedy = {
        "id": "impact_ratio:group:b",
        "remedy": "Retrain",
        "by": "Retail",
        "due": "2020-01-01",
    }
    year = [rates({"reference": "A"}, [remedy], A=1200, B=1200 - 40 * n) for n in range(8)]
    shown = view(*year)
    assert (
        "for B (group), against A, has a trend for the worse: from 1.00 to 0.77"
        in shown.comparison.news
    )
    assert shown.cautions == "1 remedy is overdue: impact_ratio:group:b."
    assert [cell.text for cell in shown.remedies.rows[0][1:4]] == [
        "Retrain",
        "Retail",
        "2020-01-01",
    ]
