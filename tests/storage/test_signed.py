import hashlib

import pytest

import auditor
from auditor.report import documents
from tests.helpers.audits import audit_counts, command, counted

PDF = b"%PDF-1.7 the report %%EOF"


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(documents, "draw", lambda *_: documents.Documents({"report.pdf": PDF}))
    (tmp_path / "signed.pdf").write_bytes(PDF + b" signature %%EOF")
    made = auditor.Report(audit_counts(counted(A=(60, 100), B=(30, 100))))
    made.save("out")
    return made


def test_verify_covers_a_signed_copy_once_it_is_filed(report, tmp_path):
    before = hashlib.sha256((report.folder / "manifest.json").read_bytes()).hexdigest()
    for _ in range(2):
        assert command("attach", "out", "signed.pdf").exit_code == 0
    [copy] = report.folder.glob("report.signed*")
    assert copy.read_bytes() == (tmp_path / "signed.pdf").read_bytes()
    result = command("verify", "out")
    assert result.exit_code == 0 and "the very bytes" in result.output and before in result.output
    copy.write_bytes(PDF)
    assert "report.signed.pdf is changed" in command("verify", "out").stderr
    copy.unlink()
    assert "report.signed.pdf is missing" in command("verify", "out").stderr


def test_a_scan_is_filed_beside_a_signature_and_neither_is_lost_to_an_overwrite(report, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.4 a scan")
    signed = {report.attach(name).read_bytes() for name in ("signed.pdf", "scan.pdf")}
    assert [each.extends_report for each in report.verify().signed] == [True, False]
    report.save("out", overwrite=True)
    assert report.verify().signed == []
    assert {path.read_bytes() for path in report.folder.glob("*.kept-1.pdf")} == signed


@pytest.mark.parametrize(
    ("name", "message"),
    [("out/report.pdf", "no signature"), ("out/card.md", "not a PDF"), ("gone", "cannot be read")],
)
def test_what_is_no_signed_copy_is_refused(report, name, message):
    with pytest.raises(auditor.InputError, match=message):
        report.attach(name)
