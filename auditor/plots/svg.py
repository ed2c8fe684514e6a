"""The same picture as matplotlib's SVG, in half the elements and with no CSS to parse."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_SVG = "{http://www.w3.org/2000/svg}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_AUTOMATIC_ID = re.compile(r".*_\d+")
_BEYOND_HUNDREDTHS = re.compile(r"(?<=\.\d\d)\d+|\n")


def lean(svg: bytes) -> bytes:
    original = ElementTree.fromstring(svg)
    root = Element("svg", original.attrib, xmlns=_SVG.strip("{}"))
    root.set("stroke-linejoin", "round")
    root.extend(_contents(original))
    return ElementTree.tostring(root, "utf-8")


def _contents(parent: Element) -> Iterator[Element]:
    for child in parent:
        tag, attributes = child.tag.removeprefix(_SVG), dict(child.attrib)
        if _AUTOMATIC_ID.fullmatch(attributes.get("id", "")):
            del attributes["id"]
        if tag == "style" or (tag == "text" and not child.text):
            continue
        if tag == "g" and not attributes:
            yield from _contents(child)
            continue
        for declaration in filter(None, attributes.pop("style", "").split("; ")):
            name, _, value = declaration.partition(": ")
            attributes[name] = value
        if "d" in attributes:
            attributes["d"] = _BEYOND_HUNDREDTHS.sub("", attributes["d"])
        if _LINK in attributes:
            attributes["href"] = attributes.pop(_LINK)
        if attributes.get("transform", "").startswith("rotate(-0 "):
            del attributes["transform"]
        element = Element(tag, attributes)
        element.text = child.text if tag == "text" else None
        element.extend(_contents(child))
        yield element
