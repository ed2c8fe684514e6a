"""Checks an organisation's own templates and sentences, so that none is passed over in silence."""

from pathlib import Path

from jinja2 import TemplateSyntaxError, meta, nodes

from auditor.config.report import Appearance
from auditor.errors import InputError, suggest
from auditor.report.jinja import environment
from auditor.resources import TEMPLATES
from auditor.storage.locate import template_names
from auditor.wording import catalogue
from auditor.wording.files import languages_in

REPLACEABLE = ("html", "css", "js", "j2")
CARD_NAMES = {"card", "r"}
PAGE_NAMES = {
    *("r", "look", "logo", "people", "medium", "index", "views", "page_one"),
    *("sections", "dropped", "titles", "has_long_words", "css_content"),
    *("told", "type_size", "what_counts"),
    # What the shipped templates set for those that they include.
    *("ui", "s", "section", "has_appendix", "paragraph", "rows", "caption"),
}
_GONE = {"sentences.html": "A finding's sentences are now in locale/en/checks/."}


def check_templates(look: Appearance) -> None:
    """Refuses a file that would have no effect or cannot be used, and an unknown language.

    It needs no report, so it can run before the analyses.
    """
    folder = look.templates
    if folder and not folder.is_dir():
        raise InputError(f"report.templates: {folder} is not a folder.")
    catalogue(look.language, folder)
    if folder is None:
        return
    for language in languages_in(folder):
        catalogue(language, folder)
    shipped = environment().list_templates(REPLACEABLE)
    theirs = _template_files(folder, look.logo)
    used = {name for name in theirs if name in shipped}
    waiting = sorted(used)
    while waiting:
        included = _included_by(folder, waiting.pop(), shipped) & theirs - used
        used |= included
        waiting += included
    for name in sorted(theirs - used):
        raise InputError(
            f"report.templates: {folder / name} replaces no template of the report or the card, "
            f"and none of yours includes it. {_GONE.get(name) or suggest(name, shipped)}"
        )


def _template_files(folder: Path, logo: Path | None) -> set[str]:
    """All but hidden files, the logo, and the catalogue's, which loading it has checked."""
    return {
        name
        for name in template_names(folder)
        if not (name.startswith("locale/") and name.endswith(".yaml"))
        and not (logo and Path(name).name == logo.name)
    }


def _included_by(folder: Path, name: str, shipped: list[str]) -> set[str]:
    jinja, path = environment(folder), folder / name
    try:
        tree = jinja.parse(path.read_text("utf-8"))
        unknown = meta.find_undeclared_variables(tree)
    except TemplateSyntaxError as error:
        raise InputError(
            f"report.templates: {path}, line {error.lineno}: {error.message}"
        ) from None
    except UnicodeDecodeError:
        raise InputError(f"report.templates: {path} is not UTF-8 text.") from None
    known = CARD_NAMES if name.endswith(".j2") else PAGE_NAMES
    # A file of their own sees whatever the one that includes it has set.
    if name in shipped and (unknown := unknown - known - _set_in(tree)):
        raise InputError(
            f"report.templates: {path} uses `{min(unknown)}`, which it is not given. Start again "
            f"from this release's {name}."
        )
    included = set(filter(None, meta.find_referenced_templates(tree)))
    for other in sorted(included):
        if not ((folder / other).is_file() or (TEMPLATES / other).is_file()):
            raise InputError(
                f"report.templates: {path} includes {other}, which does not exist. "
                f"{_GONE.get(other, '')}"
            )
    return included


def _set_in(tree: nodes.Template) -> set[str]:
    """Jinja calls a name undeclared if only one branch of an `if` sets it."""
    return {node.name for node in tree.find_all(nodes.Name) if node.ctx != "load"}
