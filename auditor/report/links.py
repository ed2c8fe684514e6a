"""Links that only the whole page can settle: to the best place that it has, and from its words.

The page is the templates' output, in which users' text is escaped, so `<` always starts a tag.
"""

import re
from collections.abc import Iterator, Mapping

from markupsafe import escape

from auditor.report import anchors
from auditor.schema.report import ReportData
from auditor.wording import Catalogue
from auditor.wording.text import FIRST_PLACE, MENTION

_ID = re.compile(r'<\w+ (?:[^<>]* )?id="([^"]+)"')
_ANCHOR = re.compile(r'<span class="anchor" id="([^"]+)"></span>')
_CHOICE = re.compile(r'<a ([^<>]*?)data-to="([^"]*)">(.*?)</a>', re.S)
# Tags, and whole elements within which no link may be put.
_MARKUP = re.compile(
    r"(<(a|head|script|style|svg|h1|h2|thead|summary|label|button|select)[ >].*?</\2>"
    r'|<p class="glossary">.*?</p>|<[^<>]*>)',
    re.S,
)


def with_targets(page: str) -> str:
    """Each link with `data-to` goes to the first of those places that exists, or becomes text."""
    places, used = set(_ID.findall(page)), set[str]()

    def link(found: re.Match[str]) -> str:
        attributes, choices, text = found.groups()
        place = next((choice for choice in choices.split() if choice in places), None)
        if place is None:
            return text
        used.add(place)
        return f'<a {attributes}href="#{place}">{text}</a>'

    def anchor(found: re.Match[str]) -> str:
        """Of several places that show one thing, the first counts."""
        is_used = found[1] in used
        used.discard(found[1])
        return found[0] * is_used

    return _ANCHOR.sub(anchor, _CHOICE.sub(link, page))


def with_words_linked(page: str, data: ReportData, say: Catalogue) -> str:
    """Each mention of a feature links to its page, and each section's first use of a term to the
    glossary. Like any other, such a link is dropped if the page lacks its target."""
    features, terms, pieces = data.features, dict(_terms(say)), _MARKUP.split(page)
    own_words = _words_of_labels(data)
    spellings = "|".join(map(_spelling, sorted(terms, key=len, reverse=True)))
    any_term = re.compile(rf"(?<![\w/.:-])(?:{spellings})s?(?![\w/-]|[.:]\w)")
    explained, within = set[str](), ""

    def term(found: re.Match[str]) -> str:
        key = _key_of(found[0], terms)
        if key is None or key in explained or found[0] in own_words:
            return found[0]
        explained.add(key)
        return f'<a class="term" data-to="term-{key}">{found[0]}</a>'

    def linked(text: str) -> Iterator[str]:
        *marked, rest = MENTION.split(text)
        for before, mark in zip(marked[::2], marked[1::2], strict=True):
            feature = features[min(ord(mark) - FIRST_PLACE, len(features) - 1)]
            name, place = str(escape(feature.name)), anchors.feature(feature.feature)
            words, mentioned = before[: -len(name)], before[-len(name) :]
            if mentioned.lower() != name.lower() or f'"{place}"' in within:
                yield any_term.sub(term, words) + mentioned
            else:
                yield any_term.sub(term, words)
                yield f'<a class="mention" data-to="{place}">{mentioned}</a>'
        yield any_term.sub(term, rest)

    del pieces[2::3]
    for at, piece in enumerate(pieces):
        if not at % 2:
            if len(piece) > 1:
                pieces[at] = "".join(linked(piece))
        elif piece.startswith(("<section", "<details")):
            explained, within = set(), piece
    return "".join(pieces)


def _words_of_labels(data: ReportData) -> set[str]:
    """Where SD is a state, it is not taken for the standard deviation."""
    labels = [f"{row.attribute} {row.group}" for row in data.groups]
    labels += [row.segment for row in data.segments]
    labels += [each.label for iv in data.iv for each in iv.bins]
    return set(re.findall(r"\w+", " ".join(labels)))


def _terms(say: Catalogue) -> Iterator[tuple[str, str]]:
    """`Information Value (IV):` gives two ways to write one term."""
    for key in say.names_under("glossary"):
        for words in re.split("[()]", say(f"glossary.{key}.term")):
            if words := words.strip(" :\u00a0"):
                yield str(escape(words)), key


def _spelling(words: str) -> str:
    return re.escape(words) if words.isupper() else f"(?i:{re.escape(words)})"


def _key_of(words: str, terms: Mapping[str, str]) -> str | None:
    spelt = (words.lower(), words.lower()[:-1])
    return next((key for term, key in terms.items() if term.lower() in spelt), None)
