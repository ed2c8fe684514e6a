"""Reads a language's YAML files into one table of dotted keys."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Formatter

import yaml

from auditor.errors import InputError

Entry = str | Mapping[str, str]
"""A sentence, or its plural forms."""

PLURAL_FORMS = {"zero", "one", "two", "few", "many", "other"}
SHARED_BLOCKS = ("reasons", "notes")
"""Any subject's file may add to these; their keys do not start with the file's name."""

# The base loader reads every scalar as text, so `no` and `1.0` stay as they are written.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def language_files(templates: Path, language: str) -> dict[Path, str]:
    """locale/LANGUAGE.yaml and all under locale/LANGUAGE/, with how each one's keys start."""
    folder, single = templates / "locale" / language, templates / "locale" / f"{language}.yaml"
    files = {single: ""} if single.is_file() else {}
    for path in sorted(folder.rglob("*.yaml")):
        files[path] = ".".join(path.relative_to(folder).with_suffix("").parts) + "."
    return files


def read_entries(path: Path, prefix: str) -> Iterator[tuple[str, Entry]]:
    try:
        tree = yaml.load(path.read_bytes(), _LOADER) or {}
    except yaml.YAMLError as error:
        raise InputError(
            f"{path} is not valid YAML. Put quotes round a sentence that starts with a brace or "
            f"holds a colon. {error}"
        ) from None
    if not isinstance(tree, dict):
        raise InputError(f"{path} must hold keys with their sentences.")
    for name, branch in tree.items():
        is_shared = name in SHARED_BLOCKS and isinstance(branch, dict)
        yield from _entries(name if is_shared else prefix + name, branch, path)


def _entries(key: str, branch: object, path: Path) -> Iterator[tuple[str, Entry]]:
    if isinstance(branch, str):
        yield key, branch
    elif not isinstance(branch, dict) or not any(branch.values()):
        raise InputError(f"{path}: `{key}` is not a sentence. Put it in quotes.")
    elif branch.keys() <= PLURAL_FORMS and all(isinstance(form, str) for form in branch.values()):
        if "other" not in branch:
            raise InputError(f"{path}: `{key}` lacks the plural form `other`.")
        yield key, branch
    else:
        for name, twig in branch.items():
            yield from _entries(f"{key}.{name}", twig, path)


def languages_in(templates: Path) -> list[str]:
    locale = templates / "locale"
    tops = (path.relative_to(locale).parts[0] for path in locale.rglob("*.yaml"))
    return sorted({top.removesuffix(".yaml") for top in tops})


def fields_of(entry: Entry) -> set[tuple[str, str]]:
    """The arguments that a sentence uses, each with its format."""
    forms = [entry] if isinstance(entry, str) else entry.values()
    return {
        (name + f"!{conversion}" * bool(conversion), style or "")
        for form in forms
        for _, name, style, conversion in Formatter().parse(form)
        if name is not None
    }
