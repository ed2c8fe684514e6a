"""Puts the fairness section and its metrics into a model card, and leaves the rest as it was."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from auditor.errors import InputError
from auditor.report.model_card import Metrics
from auditor.review.records import Record
from auditor.storage.write import replace_file

START, END = "<!-- auditor:start -->", "<!-- auditor:end -->"
INDEX = "model-index"
# Marks the one result in the index that is auditor's to replace.
DATASET_TYPE = "fairness-audit"

_FRONT_MATTER = re.compile(r"(\s*---[ \t]*\r?\n)(.*?)(^---[ \t]*(?:\r?\n|\Z))", re.S | re.M)
_BYTE_ORDER_MARK = "\ufeff"


def update_readme(path: Path, section: str, metrics: Metrics) -> bool:
    """Whether the file had to change. One that does not exist is made."""
    try:
        before = path.read_bytes().decode() if path.exists() else ""
        text = before.removeprefix(_BYTE_ORDER_MARK)
        after = before.removesuffix(text) + _updated(text, section, metrics)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text, which a model card has to be.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: the metadata at its top is not valid YAML: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if after != before:
        replace_file(path, after.encode())
    return after != before


def _updated(text: str, section: str, metrics: Metrics) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    if found := _FRONT_MATTER.match(text):
        opening, metadata, closing = found.groups()
        body = text[found.end() :]
    else:
        opening, metadata, closing, body = f"---{newline}", "", f"---{newline}{newline}", text
    metadata = _with_metrics(metadata, metrics, newline)
    head = opening + metadata + closing if found or metadata else ""
    return _with_section(head, body, f"{START}\n\n{section}\n{END}".replace("\n", newline), newline)


def _with_section(head: str, body: str, block: str, newline: str) -> str:
    starts, ends = (list(re.finditer(rf"^{m}(?=\s*$)", body, re.M)) for m in (START, END))
    if not starts and not ends:
        text = head + body
        while text and not text.endswith(2 * newline):
            text += newline
        return text + block + newline
    if len(starts) != 1 or len(ends) != 1 or starts[0].start() > ends[0].start():
        raise InputError(f"must hold the line {START} once, and {END} once after it.")
    return head + body[: starts[0].start()] + block + body[ends[0].end() :]


def _with_metrics(metadata: str, metrics: Metrics, newline: str) -> str:
    """Edits lines, as writing the YAML anew would lose its comments and layout."""
    settings = yaml.safe_load(metadata) or {}
    if not isinstance(settings, dict):
        raise InputError("the metadata at its top must be keys and values.")
    index = settings.get(INDEX) or []
    if not isinstance(index, list) or not all(map(_is_entry, index)):
        raise InputError(f"`{INDEX}` must be a list of models, each with `name` and `results`.")
    ours = metrics.result | {"dataset": {"type": DATASET_TYPE, **metrics.result["dataset"]}}
    entry = next((n for n, model in enumerate(index) if any(map(_is_ours, _results(model)))), 0)
    model = index[entry] if index else {"name": metrics.model_name}
    results = _results(model)
    at = next((n for n, result in enumerate(results) if _is_ours(result)), len(results))
    # An audit with nothing to publish still has to take the last one's figures away.
    added = [ours] if ours["metrics"] else []
    if results[at : at + 1] == added:
        return metadata
    changed = model | {"results": [*results[:at], *added, *results[at + 1 :]]}
    wanted = settings | {INDEX: [*index[:entry], changed, *index[entry + 1 :]]}

    lines = metadata.splitlines(keepends=True)
    start, end, column, is_whole_index = _place(metadata, len(lines), entry, at, added)
    written = {INDEX: wanted[INDEX]} if is_whole_index else added
    text = yaml.safe_dump(written, sort_keys=False, allow_unicode=True) if written else ""
    lines[start:end] = [indent(text, " " * column).replace("\n", newline)]
    if not _reads_as("".join(lines), wanted):
        raise InputError(f"`{INDEX}` cannot be edited as it is laid out. Write it without anchors.")
    return "".join(lines)


def _is_entry(model: Any) -> bool:
    return isinstance(model, dict) and isinstance(_results(model), list)


def _results(model: Record) -> Any:
    return model.get("results") or []


def _is_ours(result: Any) -> bool:
    dataset = result.get("dataset") if isinstance(result, dict) else None
    return isinstance(dataset, dict) and dataset.get("type") == DATASET_TYPE


def _reads_as(metadata: str, wanted: Record) -> bool:
    try:
        return yaml.safe_load(metadata) == wanted
    except yaml.YAMLError:
        return False


def _place(
    metadata: str, lines: int, entry: int, at: int, added: list[Record]
) -> tuple[int, int, int, bool]:
    """The lines to replace, their indentation, and whether they are the whole index or a result."""
    root = yaml.compose(metadata, yaml.SafeLoader)
    key, index = _item(root, INDEX)
    if key is None:
        return lines, lines, root.start_mark.column if root else 0, True
    _, results = _item(index.value[entry] if index.value else None, "results")
    is_block = isinstance(results, yaml.SequenceNode) and not results.flow_style
    if not is_block or (len(results.value) == 1 and not added):
        return key.start_mark.line, _line_after(index), key.start_mark.column, True
    end = _line_after(results.value[min(at, len(results.value) - 1)])
    start = results.value[at].start_mark.line if at < len(results.value) else end
    first_line = metadata.splitlines()[results.start_mark.line]
    return start, end, len(first_line) - len(first_line.lstrip()), False


def _item(mapping: Any, name: str) -> tuple[Any, Any]:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    return next((pair for pair in pairs if pair[0].value == name), (None, None))


def _line_after(node: Any) -> int:
    """By its last value: a block's own end lies past the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        node = last[1] if isinstance(node, yaml.MappingNode) else last
    return node.end_mark.line + (node.end_mark.column > 0)
