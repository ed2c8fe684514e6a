"""The manual is true: its commands and configs run as printed, and its lists match the code."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from tests.helpers.audits import command

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
GUIDES = [DOCS / "tutorial.md", *sorted((DOCS / "how-to").glob("*.md"))]
BLOCK = re.compile(r"(?:Save this as (\S+?)[.,:]?\s(?:(?!```).)*?)?```(\w+)\n(.*?)```", re.S)


def run_line(line):
    """A comment such as `# exits with 3` says what is expected."""
    words = shlex.split(line, comments=True)
    if not words or words[:2] == ["pip", "install"]:
        return
    assert words[0] == "auditor", f"only auditor's own commands can be tested: {line}"
    words, _, target = (words, None, None) if ">" not in words else (words[:-2], *words[-2:])
    result, stated = command(*words[1:]), re.search(r"# exits with (\d)", line)
    assert result.exit_code == (int(stated[1]) if stated else 0), f"{line}\n{result.output}"
    if target:
        Path(target).write_text(result.stdout, "utf-8")


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_runs_as_printed(guide, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall(guide.read_text("utf-8"))
    assert blocks
    for file, language, text in blocks:
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(text, "utf-8")
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                run_line(line)
        elif language == "python":
            exec(text, {})
        else:
            assert language == "text", "say where to save a config, so that it is tested"


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(str(DOCS / "generate.py"))["pages"]().items():
        assert (DOCS / name).read_text("utf-8") == text, "run `python docs/generate.py`"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))], ids=lambda p: p.stem
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
