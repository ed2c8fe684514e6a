"""Where auditor reaches into WeasyPrint, which is why pyproject.toml bounds its version.

Another document that the same process makes looks no different, except for the better.
"""

import zlib
from functools import cache
from types import SimpleNamespace
from typing import Any


@cache
def tune_weasyprint() -> None:
    from auditor.report.pdf_charts import paint_charts_directly

    paint_charts_directly()
    _follow_links()
    _compress_as_usual()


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


def _compress_as_usual() -> None:
    """zlib's highest level would take a tenth of all the time, to save a fiftieth of the size."""
    import pydyf

    pydyf.zlib = SimpleNamespace(**vars(zlib) | {"compressobj": lambda level: zlib.compressobj()})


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
