"""Hyperlinks that lead to the address in their cell, and must follow it when it is repaired."""

import re
from collections import Counter
from collections.abc import Mapping
from html import escape
from typing import NamedTuple
from urllib.parse import quote, unquote

from cellmend.sources.excel.addresses import Address, AddressIndex, Area
from cellmend.sources.excel.package import Package, relationship_id
from cellmend.sources.excel.sheet_xml import SheetXml

# What a spreadsheet adds around an address as it makes a link of it, and the address.
PARTS = re.compile(r"(mailto:|tel:|[a-z]+:/{2,3})?(.*?)(/?|\?subject=.*)", re.IGNORECASE | re.DOTALL)
URL_MARKS = "%/:?#[]@!$&'()*+,;=\\"


def _parts(text: str) -> tuple[str, ...]:
    match = PARTS.fullmatch(text.strip())
    return match.groups("") if match else ("", text, "")


def _address(text: str) -> str:
    return unquote(_parts(text)[1]).strip().casefold()


class Hyperlink(NamedTuple):
    """It is `fixed` if other cells use the same target, or if the sheet holds a part of the target."""

    id: str
    target: str
    fixed: bool

    def leads_to(self, text: str | None) -> bool:
        return bool(text) and _address(self.target) == _address(text or "")

    def following(self, text: str) -> str:
        """The target once the cell holds `text`."""
        (scheme, _, ending), (new_scheme, address, new_ending) = _parts(self.target), _parts(text)
        return (new_scheme or scheme) + quote(address, URL_MARKS) + (new_ending or ending)


def find_links(package: Package, part: str, sheet: SheetXml, cells: AddressIndex) -> dict[Address, Hyperlink]:
    elements, targets = sheet.outline.findall("{*}hyperlinks/*"), package.relationships(part)
    uses = Counter(map(relationship_id, elements))
    found: dict[Address, Hyperlink] = {}
    for element in elements:
        if (key := relationship_id(element)) in targets:
            area, fragment = Area.of(element.get("ref", "")), element.get("location")
            fixed = uses[key] > 1 or area.corner != (area.bottom, area.right) or bool(fragment)
            link = Hyperlink(key, targets[key].target + (f"#{fragment}" if fragment else ""), fixed)
            found |= dict.fromkeys(cells.within(area), link)
    return found


def with_attribute(xml: bytes, tag: str, name: str, values: Mapping[str, str], start: int = 0) -> bytes:
    """`xml` with new `values`, by relationship id, for an attribute of the elements from `start` on that have it."""

    def changed(element: re.Match[bytes]) -> bytes:
        key = re.search(rb"""\s(?:Id|\w+:id)\s*=\s*["']([^"']*)""", element[0])
        if not key or key[1].decode() not in values:
            return element[0]
        new = f' {name}="{escape(values[key[1].decode()])}"'.encode("ascii", "xmlcharrefreplace")
        return re.sub(rb"""\s%b\s*=\s*("[^"]*"|'[^']*')""" % name.encode(), lambda _: new, element[0], count=1)

    elements = re.compile(rb"""<(?:\w+:)?%b\s(?:[^>"']|"[^"]*"|'[^']*')*>""" % tag.encode())
    return xml[:start] + elements.sub(changed, xml[start:])
