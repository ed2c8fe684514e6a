import errno
import hashlib
import json
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from auditor.errors import InputError
from auditor.review.history import history_of, read_filed, refuse_rewriting_the_past
from auditor.schema.report import parse_report
from auditor.storage.read import read_report
from auditor.storage.verify import check_folder
from auditor.storage.write import check_destination, publish
from tests.helpers.audits import audit_counts, counted


@pytest.fixture(scope="module")
def report():
    return audit_counts(counted(A=(60, 100), B=(30, 100)))


def write(report, out, edition="old", overwrite=False, day=1, pdf=True):
    run = report["run"] | {"time": f"2027-01-{day:02}T08:00:00+00:00"}
    contents = report | {"title": edition, "run": run}
    names = ["report.html", f"tables/{edition}.csv", *["report.pdf"] * pdf]
    files = dict.fromkeys(names, edition.encode()) | {"report.json": json.dumps(contents).encode()}
    return publish(files, parse_report(contents), out, overwrite)


def whole_edition(folder):
    edition = read_report(folder).data.title
    assert {each.state for each in check_folder(folder, {}).outputs} == {"unchanged"}
    return edition


def contents_of(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_manifest_holds_the_checksum_of_every_other_file(report, tmp_path):
    files = contents_of(write(report, tmp_path / "a" / "b"))
    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["outputs"] == {n: hashlib.sha256(b).hexdigest() for n, b in files.items()}
    assert manifest["seed"] == 0 and "auditor" in manifest["versions"]


def test_a_report_is_replaced_only_on_request(report, tmp_path):
    write(report, tmp_path)
    with pytest.raises(InputError, match="--overwrite"):
        check_destination(tmp_path, overwrite=False)
    with pytest.raises(InputError, match="--overwrite"):
        write(report, tmp_path, "new")
    assert whole_edition(tmp_path) == "old"
    write(report, tmp_path, "new", overwrite=True)
    assert whole_edition(tmp_path) == "new"
    assert not [name for name in contents_of(tmp_path) if "old" in name or "kept" in name]


@pytest.mark.parametrize("pdf", [True, False])
def test_overwriting_loses_no_signed_or_foreign_file(report, tmp_path, pdf):
    write(report, tmp_path)
    theirs = {"report.pdf": b"signed", "notes.txt": b"notes", "tables/new.csv": b"mine"}
    for name, contents in theirs.items():
        (tmp_path / name).write_bytes(contents)
    write(report, tmp_path, "new", overwrite=True, pdf=pdf)
    files = contents_of(tmp_path)
    assert whole_edition(tmp_path) == "new" and ("report.pdf" in files) == pdf
    kept = [files[name] for name in ("report.kept-1.pdf", "notes.txt", "tables/new.kept-1.csv")]
    assert kept == list(theirs.values())


@pytest.mark.parametrize("manifest", ["{", "outside"])
def test_a_damaged_manifest_has_nothing_removed(report, tmp_path, manifest):
    out = write(report, tmp_path / "out")
    (tmp_path / "other.txt").write_bytes(b"old")
    if manifest == "outside":
        manifest = (out / "manifest.json").read_text().replace("report.html", "../other.txt")
    (out / "manifest.json").write_text(manifest)
    before = set(contents_of(tmp_path).values())
    write(report, out, "new", overwrite=True)
    assert before <= set(contents_of(tmp_path).values()) and (tmp_path / "other.txt").exists()


def test_a_file_is_refused_as_a_destination(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="is not a folder"):
        check_destination(tmp_path / "file" / "report", overwrite=True)


@pytest.mark.parametrize("name", ["earlier", "new"])
def test_a_full_disk_leaves_everything_as_it_was(report, tmp_path, monkeypatch, name):
    write(report, tmp_path / "earlier")
    before, calls = sorted(tmp_path.rglob("*")), count()

    def fsync(_):
        if next(calls) == 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match="No space left"):
        write(report, tmp_path / name, "new", overwrite=True)
    assert sorted(tmp_path.rglob("*")) == before and whole_edition(tmp_path / "earlier") == "old"


@pytest.mark.parametrize("replaces", [False, True])
def test_a_run_killed_at_any_step_leaves_a_whole_report_or_none(report, tmp_path, replaces):
    live = tmp_path / "live"
    live.mkdir()
    if replaces:
        (write(report, live / "out") / "report.pdf").write_bytes(b"signed")
    moments = []

    def after_a_snapshot(step):
        def wrapped(*arguments, **options):
            moments.append(shutil.copytree(live, tmp_path / str(len(moments))))
            return step(*arguments, **options)

        return wrapped

    # A snapshot is what a kill at that moment would leave, since no clean-up runs on it.
    with pytest.MonkeyPatch.context() as patch:
        for name in ("fsync", "rename", "unlink", "rmdir"):
            patch.setattr(os, name, after_a_snapshot(getattr(os, name)))
        write(report, live / "out", "new", overwrite=True)
    seen = set()
    for moment in moments:
        titles = [found.data.title for found in read_filed([moment])]
        seen.add(tuple(titles))
        if titles == ["new"]:
            assert whole_edition(moment / "out") == "new"
        assert (b"signed" in contents_of(moment).values()) == replaces
        assert (moment / "out").exists() == replaces
        assert whole_edition(write(report, moment / "out", "next", overwrite=True)) == "next"
    assert seen == ({("old",), ("new",)} if replaces else {()})


def test_an_overwrite_that_fails_at_any_step_leaves_the_old_report_whole(report, tmp_path):
    (write(report, tmp_path) / "tables" / "new.csv").write_bytes(b"mine")
    before, rename = contents_of(tmp_path), os.rename
    for failing in count():
        calls = count()

        def refusing(*paths, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            rename(*paths)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "rename", refusing)
            try:
                write(report, tmp_path, "new", overwrite=True)
                break
            except InputError as error:
                assert "Permission denied" in str(error) and contents_of(tmp_path) == before
    assert failing > 10 and whole_edition(tmp_path) == "new"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_read_only_folder_of_tables_leaves_the_old_report_whole(report):
    user = os.geteuid()
    # No permission stops root, who therefore acts as somebody else.
    os.seteuid(user or 65534)
    try:
        with tempfile.TemporaryDirectory() as name:
            before = contents_of(out := write(report, Path(name)))
            (out / "tables").chmod(0o555)
            with pytest.raises(InputError, match="Permission denied"):
                write(report, out, "new", overwrite=True)
            assert contents_of(out) == before and whole_edition(out) == "old"
    finally:
        os.seteuid(user)


def at_once(job, runs=6):
    def attempt(number):
        try:
            return job(f"run{number}")
        except InputError as error:
            assert "--overwrite" in str(error)
            return None

    with ThreadPoolExecutor(runs) as pool:
        return [folder for folder in pool.map(attempt, range(runs)) if folder]


def test_runs_in_the_same_second_get_a_folder_each(report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = at_once(lambda edition: write(report, None, edition))
    assert Path("reports/2027-01-01-080000") in folders
    assert len({whole_edition(folder) for folder in folders}) == 6


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("name", ["", "new"])
def test_runs_into_one_folder_never_mix(report, tmp_path, name, overwrite):
    out = tmp_path / name
    assert len(at_once(lambda edition: write(report, out, edition, overwrite))) == (
        6 if overwrite else 1
    )
    assert whole_edition(out).startswith("run") and len(contents_of(out)) == 5


def test_a_folder_of_reports_is_read_in_order_of_time_and_each_run_once(report, tmp_path):
    for name, day in [("a", 3), ("b", 1), ("c", 2), ("c-drawn-again", 2)]:
        write(report, tmp_path / name, f"day {day}", day=day)

    def titles(*paths, before=None, replaced=None):
        filed = read_filed(paths, replaced)
        history = history_of(before or parse_report(report), filed, is_finished=bool(before))
        if replaced:
            refuse_rewriting_the_past(replaced, history)
        return [found.data.title for found in history.earlier]

    assert titles(tmp_path, tmp_path / "b") == ["day 1", "day 2", "day 3"]
    assert titles(tmp_path, before=read_report(tmp_path / "c").data) == ["day 1"]
    assert titles(tmp_path / "a", before=read_report(tmp_path / "c").data) == ["day 3"]
    assert titles(tmp_path, replaced=tmp_path / "a") == ["day 1", "day 2"]
    with pytest.raises(InputError, match="is older than"):
        titles(tmp_path, replaced=tmp_path / "b")


def test_only_an_empty_folder_stands_for_a_first_review(tmp_path):
    assert read_filed([tmp_path]) == []
    with pytest.raises(InputError, match="no such folder"):
        read_filed([tmp_path / "typo"])
    (tmp_path / "applicants.csv").touch()
    with pytest.raises(InputError, match="holds no report"):
        read_filed([tmp_path])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"schema_version": 2}', "newer auditor"),
        ('{"schema_version": 1, "ru', "not valid JSON"),
        ('{"schema_version": 1}', "damaged at `run`"),
        ("[]", "not written by auditor"),
        (None, "has changed since it was written"),
    ],
)
def test_a_newer_or_damaged_report_is_refused(report, tmp_path, text, message):
    path = write(report, tmp_path) / "report.json"
    path.write_text(text or path.read_text().replace("flagged", "within"))
    with pytest.raises(InputError, match=message):
        read_report(tmp_path)
