"""Where auditor reaches into WeasyPrint, which is why pyproject.toml bounds its version.

None of it changes another document that the same process makes, except for the better.
"""

import re
from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any

from auditor.plots.labels import LEGIBLE

_CORNER = re.compile(r"([ML]) ?(-?[\d.]+ -?[\d.]+) ?")


@cache
def tune_weasyprint() -> None:
    _set_labels_whole()
    _pass_on_straight_lines()
    _follow_links()


def _is_in_a_chart(node: Any) -> bool:
    return node.get("text-rendering") == LEGIBLE


class _Label(str):
    """To a loop over its letters, it is one letter."""

    def __iter__(self) -> Iterator[str]:
        yield str(self)


def _set_labels_whole() -> None:
    """WeasyPrint sets an SVG's text letter by letter, which is slow, reverses Hebrew and leaves
    Arabic unjoined. Where an SVG asks for legibility, as our charts do, Pango gets whole lines."""
    from weasyprint.svg import Node

    own = Node.text.fget

    def text(node: Any) -> str | None:
        words = own(node)
        return _Label(words) if words and _is_in_a_chart(node) else words

    Node.text = property(text)


def _pass_on_straight_lines() -> None:
    """SVG and PDF spell them almost alike, so a chart's thousands of points need no parsing."""
    from weasyprint.svg import TAGS

    own = TAGS["path"]

    def path(svg: Any, node: Any, font_size: float) -> None:
        *parts, rest = _CORNER.split(node.get("d", ""))
        is_marked = any(name.startswith("marker") for name in node.attrib)
        if rest or any(parts[::3]) or is_marked or not _is_in_a_chart(node):
            own(svg, node, font_size)
            return
        steps = zip(parts[2::3], parts[1::3], strict=True)
        svg.stream.stream.append("\n".join(map(" ".join, steps)).lower())

    TAGS["path"] = path


def _follow_links() -> None:
    """WeasyPrint loses track of the target in `target-counter(attr(href), page)`. It then lays out
    each page with a link three times, and misses a target that moves in the last of them."""
    from weasyprint import document

    class Following(document.TargetCollector):  # type: ignore[misc]
        shows_page_count = False

        def collect_missing_counters(
            self, box: Any, name: str, again: Any, own: Any, of_targets: Any
        ) -> None:
            if any("pages" in counters for counters in of_targets.values()):
                self.shows_page_count = True
            elif list(of_targets.items()) == [(None, ["page"])] and box.element.get("href"):
                own, of_targets = [], {box.element.get("href")[1:]: ["page"]}
            super().collect_missing_counters(box, name, again, own, of_targets)

        def cache_target_page_counters(self, anchor: str, counters: Any, *rest: Any) -> None:
            # The count of pages is known only after the first layout, and moves no target.
            kept = counters if self.shows_page_count else counters | {"pages": [0]}
            super().cache_target_page_counters(anchor, kept, *rest)

    document.TargetCollector = Following


def serialise_once(_document: Any, pdf: Any) -> None:
    """A finisher. Each object would be spelled out and compressed again for the file's ID."""
    for place, each in enumerate(pdf.objects):
        if each.free != "f":
            data = each.data
            pdf.objects[place] = SimpleNamespace(
                **vars(each),
                data=data,
                indirect=b"%d %d obj\n%b\nendobj" % (each.number, each.generation, data),
                compressible=each.compressible,
            )
