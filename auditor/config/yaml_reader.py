"""YAML to a validated model, with every mistake named by file, line and key."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from auditor.errors import InputError, Mistakes, suggest
from auditor.hashing import sha256_of_bytes
from auditor.labels import as_label

MOST_BYTES = 1_000_000
MOST_NESTING = 12
MOST_VALUES = 100_000

US_SPELLINGS = {"favorable": "favourable", "organization": "organisation"}

STORED = {"folder": Path(), "stored": True}
"""The context for settings read back from a report, which a later release may have added to."""

KeyPath = tuple[str | int, ...]


def _scalar_as_text(value: object) -> object:
    return value if value is None or isinstance(value, Mapping | list | tuple) else as_label(value)


def _one_as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _beside_document(path: Path, info: ValidationInfo) -> Path:
    return Path(info.context["folder"], path.expanduser()) if info.context else path


_Scalar = str | float | bool
Label = Annotated[str, BeforeValidator(_scalar_as_text, json_schema_input_type=_Scalar)]
Labels = Annotated[
    tuple[Label, ...], BeforeValidator(_one_as_list, json_schema_input_type=_Scalar | list[_Scalar])
]
SomeLabels = Annotated[Labels, Field(min_length=1)]
# A report holds the config, but no path of the machine.
RelativePath = Annotated[
    Path, AfterValidator(_beside_document), PlainSerializer(lambda _: None, return_type=None)
]


def _key_name(typed: object) -> str:
    name = str(typed).strip().lower().replace("-", "_").replace(" ", "_")
    return US_SPELLINGS.get(name, name)


class Section(BaseModel):
    """A block of YAML. An unknown key is an error that names the nearest known one."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, block: object, info: ValidationInfo) -> object:
        """A key with nothing after it takes its default. Any case and US spellings will do."""
        if block is None:
            return {}
        if not isinstance(block, Mapping):
            return block
        tidy: dict[str, object] = {}
        for key, value in block.items():
            name = _key_name(key)
            if name in tidy:
                raise mistake(f"{name} is given twice.")
            if name.isdecimal() and value is None:
                raise mistake("a comma splits a number here. Write it with a decimal point.")
            if name not in cls.model_fields:
                if info.context == STORED:
                    continue
                # Carried to the message, since pydantic's error does not list the known keys.
                tidy[str(key)] = tuple(cls.model_fields)
            elif value is not None:
                tidy[name] = value
        return tidy


def mistake(message: str) -> PydanticCustomError:
    """An error for a validator to raise, whose text is shown as it is."""
    return PydanticCustomError("mistake", "{message}", {"message": message})


@dataclass(frozen=True)
class Origin:
    """Where settings came from, so that a message can point at the line."""

    path: Path | None = None
    lines: Mapping[KeyPath, int] = field(default_factory=dict)
    sha256: str | None = None
    """Of the very bytes that were read."""

    def at(self, *keys: str | int) -> str:
        """`audit.yaml, line 4, data.outcome`: the start of a message about that key."""
        known = (self.lines.get(keys[:depth]) for depth in range(len(keys), 0, -1))
        line = next(filter(None, known), None)
        dotted = ".".join(str(key) for key in keys if isinstance(key, str))
        parts = (str(self.path or "config"), line and f"line {line}", dotted)
        return ", ".join(part for part in parts if part)


def read_yaml(path: Path) -> tuple[Any, Origin]:
    """Every scalar comes back as the text that was typed: `yes`, `NO` and `010` are labels."""
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    if len(raw) > MOST_BYTES:
        raise InputError(f"{path}: a config may be at most {MOST_BYTES:,} bytes.")
    try:
        # Pasted from a web page, indents are no-break spaces, which YAML takes for letters.
        text = raw.decode(json.detect_encoding(raw)).replace("\u00a0", " ")
        _refuse_deep_nesting(text, path)
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{path}, line {line}: not valid YAML ({error.problem}). Indent with spaces, and put "
            "quotes around a value that holds ': ' or starts with a symbol such as > or *."
        ) from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    if root is None:
        raise InputError(f"{path}: the file is empty. `auditor init DATA` prints a starter.")
    lines: dict[KeyPath, int] = {}
    origin = Origin(path, lines, sha256_of_bytes(raw))
    return _plain(root, (), lines, origin), origin


def _refuse_deep_nesting(text: str, path: Path) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MOST_NESTING:
            raise InputError(f"{path}: nested more than {MOST_NESTING} levels deep.")


def _plain(node: yaml.Node, keys: KeyPath, lines: dict[KeyPath, int], origin: Origin) -> Any:
    lines.setdefault(keys, node.start_mark.line + 1)
    if len(lines) > MOST_VALUES or len(keys) > MOST_NESTING:
        raise InputError(
            f"{origin.path}: expands to more than {MOST_VALUES:,} values or {MOST_NESTING} levels."
        )
    if isinstance(node, yaml.ScalarNode):
        return None if node.style is None and node.value in ("", "~", "null") else node.value
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*keys, i), lines, origin) for i, item in enumerate(node.value)]
    block = {}
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise InputError(f"{origin.path}, line {line}: a key must be plain text.")
        here: KeyPath = (*keys, US_SPELLINGS.get(key.value) or key.value)
        if here in lines:
            raise InputError(f"{origin.at(*here)}: given again on line {line}. Keep one of them.")
        lines[here] = line
        block[key.value] = _plain(value, here, lines, origin)
    return block


AnySection = TypeVar("AnySection", bound=Section)


def validate(
    kind: type[AnySection], settings: object, origin: Origin, mistakes: Mistakes | None = None
) -> AnySection:
    """The validated settings, or one error that lists every mistake.

    Given `mistakes`, they go there, and what is sound is returned, so that it can be checked too.
    """
    context = {"folder": origin.path.parent if origin.path else Path()}
    found = Mistakes() if mistakes is None else mistakes
    for attempt in range(MOST_NESTING):
        try:
            return kind.model_validate(settings, context=context)
        except ValidationError as failure:
            for error in failure.errors():
                # What later attempts find is only the gaps that this one leaves.
                if not attempt:
                    found.add(f"{origin.at(*error['loc'])}: {_explain(error)}")
                settings = _without(settings, error["loc"])
        if mistakes is None:
            break
    raise found.as_error()


def _without(settings: object, keys: KeyPath) -> object:
    """Less the setting at `keys`, or else the nearest block around it; None if that is all."""
    if not keys or not isinstance(settings, Mapping):
        return None
    typed = next((key for key in settings if keys[0] in (key, _key_name(key))), None)
    if typed is None:
        return None
    rest = {key: value for key, value in settings.items() if key != typed}
    inner = _without(settings[typed], keys[1:])
    return rest if inner is None else rest | {typed: inner}


def _explain(error: ErrorDetails) -> str:
    found = error["input"]
    # From Python, a setting may be a table, whose rows no message may quote.
    is_plain = isinstance(found, str | int | float | list | tuple | dict | date | Path | None)
    shown = f"{found!r:.60}" if is_plain else f"a {type(found).__name__}"
    match error["type"]:
        case "extra_forbidden":
            return f"unknown key. {suggest(str(error['loc'][-1]), found)}"
        case "missing":
            return "is required."
        case "mistake":
            return error["msg"]
        case "literal_error":
            choices = error["ctx"]["expected"].replace(" or ", ", ").split(", ")
            return f"found {shown}. {suggest(str(found), (c.strip(chr(39)) for c in choices))}"
        case "model_type" | "dict_type":
            # A table that is given in place of the config reads as one long text.
            shown = "text" if isinstance(found, str) and not error["loc"] else shown
            return f"found {shown} where `key: value` settings are expected."
        case "tuple_type":
            return f"found {shown} where a list such as [a, b] is expected."
    return f"found {shown}. {error['msg'].replace('Input should', 'It should')}."
