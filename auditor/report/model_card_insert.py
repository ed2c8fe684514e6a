"""Puts the fairness section and its metrics into a model card, and leaves the rest as it was."""

import io
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

from auditor.errors import InputError
from auditor.report.model_card import Metrics
from auditor.storage.write import replace_file

START, END = "<!-- auditor:start -->", "<!-- auditor:end -->"
INDEX = "model-index"
# Marks the one result in the index that is auditor's to replace.
DATASET_TYPE = "fairness-audit"

_FRONT_MATTER = re.compile(r"(\s*---[ \t]*\r?\n)(.*?)(^---[ \t]*(?:\r?\n|\Z))", re.S | re.M)
# From the key to the last line of its value, which leaves the comments after it alone.
_INDEX_BLOCK = re.compile(
    rf"^['\"]?{INDEX}['\"]?\s*:.*\n(?:(?:[ \t]*(?:#.*)?\r?\n)*(?:-|[ \t]+[^\s#]).*\n)*", re.M
)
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
    """Only the index is written anew, by a library that keeps its comments and layout."""
    settings = yaml.safe_load(metadata) or {}
    if not isinstance(settings, dict):
        raise InputError("the metadata at its top must be keys and values.")
    index = settings.get(INDEX) or []
    if not isinstance(index, list) or not all(map(_is_entry, index)):
        raise InputError(f"`{INDEX}` must be a list of models, each with `name` and `results`.")
    if not _put_result(settings, metrics):
        return metadata
    found = _INDEX_BLOCK.search(metadata)
    start, end = found.span() if found else (len(metadata), len(metadata))
    with suppress(YAMLError, yaml.YAMLError):
        block = _rewritten(metadata[start:end].replace(newline, "\n"), metrics)
        edited = metadata[:start] + block.replace("\n", newline) + metadata[end:]
        if yaml.safe_load(edited) == settings:
            return edited
    raise InputError(
        f"`{INDEX}` cannot be edited as it is laid out. Unindent it, and use no anchors."
    )


def _rewritten(block: str, metrics: Metrics) -> str:
    editor, text = YAML(), io.StringIO()
    editor.preserve_quotes, editor.width = True, 10_000
    _, indent, offset = load_yaml_guess_indent(block)
    editor.indent(sequence=indent or 2, offset=offset or 0)
    settings = editor.load(block) or {}
    # Quoted as the Hub's YAML 1.1 needs, where a bare `yes` is no text.
    ours = editor.load(yaml.safe_dump(vars(metrics), sort_keys=False, allow_unicode=True))
    _put_result(settings, Metrics(**ours))
    editor.dump(settings, text)
    return text.getvalue()


def _put_result(settings: dict[str, Any], metrics: Metrics) -> bool:
    """Whether the index had to change."""
    index = settings.get(INDEX) or [{"name": metrics.model_name}]
    model = next((model for model in index if any(map(_is_ours, _results(model)))), index[0])
    results = _results(model)
    at = next((n for n, result in enumerate(results) if _is_ours(result)), len(results))
    ours = metrics.result | {"dataset": {"type": DATASET_TYPE, **metrics.result["dataset"]}}
    # An audit with nothing to publish still has to take the last one's figures away.
    added = [ours] if ours["metrics"] else []
    if results[at : at + 1] == added:
        return False
    results[at : at + 1] = added
    model["results"], settings[INDEX] = results, index
    return True


def _is_entry(model: Any) -> bool:
    return isinstance(model, dict) and isinstance(_results(model), list)


def _results(model: dict[str, Any]) -> Any:
    return model.get("results") or []


def _is_ours(result: Any) -> bool:
    dataset = result.get("dataset") if isinstance(result, dict) else None
    return isinstance(dataset, dict) and dataset.get("type") == DATASET_TYPE
