"""Writes the reference pages that come from the code: python docs/generate.py"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from auditor.checks import CHECKS, threshold_key
from auditor.cli import app
from auditor.config.profile import DEFAULTS
from auditor.config.settings import Config
from auditor.schema.report import json_schema
from auditor.wording import catalogue

Schema = dict[str, Any]
NOTICE = "<!-- Written by docs/generate.py from the code. -->"


def pages() -> dict[str, str]:
    """By file name."""
    return {
        "keys.md": _page("Config keys", *_keys()),
        "checks.md": _page("Checks", *_checks()),
        "commands.md": _page("Commands", *_commands()),
        "report.schema.json": json.dumps(json_schema(), indent=2) + "\n",
    }


def _page(title: str, *lines: str) -> str:
    return "\n".join([f"# {title}", "", NOTICE, "", *lines]).rstrip() + "\n"


def _table(heads: list[str], rows: list[list[str]]) -> list[str]:
    lines = [heads, ["---"] * len(heads), *rows]
    cells = ([" ".join(cell.replace("|", "\\|").split()) for cell in line] for line in lines)
    return [*(f"| {' | '.join(line)} |" for line in cells), ""]


def _keys() -> Iterator[str]:
    schema = Config.model_json_schema()
    rows = list(_key_rows(schema, "", schema["$defs"]))
    yield "[The config](config.md) says how they fit together."
    yield "`NAME` stands for a name of yours, and `[]` for a list.\n"
    blocks = dict.fromkeys(row[0].split(".")[0] for row in rows if "." in row[0])
    for block in ("", *blocks):
        own = [row for row in rows if row[0].rpartition(".")[0].split(".")[0] == block]
        yield f"## `{block}`\n" if block else "## At the top\n"
        yield from _table(["Key", "Meaning", "Default"], [[f"`{k}`", *rest] for k, *rest in own])


def _key_rows(block: Schema, prefix: str, named: Schema) -> Iterator[list[str]]:
    for key, field in block["properties"].items():
        inner, suffix = _block_within(field, named)
        meaning = field.get("description") or (inner or {}).get("description", "")
        choices = [each for form in field.get("anyOf", [field]) for each in form.get("enum", ())]
        if choices:
            meaning += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
        default = field.get("default")
        is_shown = isinstance(default, str | int | float)
        shown = f"`{json.dumps(default).strip(chr(34))}`" if is_shown else ""
        yield [prefix + key, meaning, "required" if key in block.get("required", ()) else shown]
        if inner:
            yield from _key_rows(inner, f"{prefix}{key}{suffix}.", named)


def _block_within(field: Schema, named: Schema) -> tuple[Schema | None, str]:
    """The block of keys that a field holds, and how a key's path marks a list or a map of them."""
    for form in field.get("anyOf", [field]):
        if "$ref" in form:
            return named[form["$ref"].rpartition("/")[2]], ""
        for key, suffix in (("items", "[]"), ("additionalProperties", ".NAME")):
            if isinstance(form.get(key), dict) and (found := _block_within(form[key], named)[0]):
                return found, suffix
    return None, ""


def _checks() -> Iterator[str]:
    say = catalogue()
    yield "[Reading a report](reading-a-report.md) explains the statuses, and"
    yield "[profiles](profiles.md) how to change a threshold or a worst status.\n"
    rows = []
    for name, check in CHECKS.items():
        key = threshold_key(name)
        threshold = f"`{key}`: {DEFAULTS[key]:g}" if key in DEFAULTS else ""
        raised = say(f"checks.{name}.raised_when")
        rows.append(
            [f"`{name}`", say(f"checks.{name}.title"), raised, threshold, f"`{check.at_worst}`"]
        )
    yield from _table(["Check", "In the report", "Raised when", "Threshold", "At worst"], rows)


def _commands() -> Iterator[str]:
    program: Any = get_command(app)
    yield f"{program.epilog} Progress goes to stderr.\n"
    for name, command in program.commands.items():
        yield f"## `auditor {name}`\n\n{' '.join(command.help.split())}\n"
        rows = [
            [f"`{p.opts[0] if p.opts[0].startswith('-') else p.name.upper()}`", p.help or ""]
            for p in command.params
        ]
        yield from _table(["Argument", "Meaning"], rows) if rows else ()


if __name__ == "__main__":
    for file, text in pages().items():
        Path(__file__).with_name(file).write_text(text, "utf-8")
