"""Single cells of a worksheet's XML. Saving through a library would drop charts and the results of formulas."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from html import unescape
from typing import NamedTuple
from xml.etree import ElementTree

from cellmend.sources.excel.addresses import MAX_COLUMNS, Address, column_number, letters, reference
from cellmend.sources.splice import spliced

DATA = re.compile(rb"<((?:\w+:)?)sheetData\s*>")
CELL = re.compile(rb"<((?:\w+:)?c)(?=[\s/>])([^>]*?)(?:/>|>(.*?)</\1>)", re.DOTALL)
ATTRIBUTE = re.compile(rb"""([\w:]+)\s*=\s*["']([^"']*)["']""")
NUMBERED = re.compile(rb"""\sr\s*=\s*["']([A-Z]*)(\d+)""")
FORMULA = re.compile(rb"<(?:\w+:)?f(?=[\s/>])([^>]*?)(?:/>|>([^<]*))")
VALUE = re.compile(rb"<(?:\w+:)?v(?:\s[^>]*)?(?<!/)>([^<]*)<")
INLINE = re.compile(rb"<((?:\w+:)?is)>(.*)</\1>", re.DOTALL)


class Cell(NamedTuple):
    """The bytes of a cell's element. A cell that the sheet leaves out has none, at the place where they belong."""

    start: int
    end: int
    attributes: Mapping[bytes, bytes] = {}
    content: bytes = b""

    @property
    def style(self) -> int:
        return int(self.attributes.get(b"s") or 0)

    @property
    def kind(self) -> bytes:
        return self.attributes.get(b"t", b"n")

    @property
    def stored(self) -> bytes:
        """A number, a formula's result, or the index of a shared string."""
        return value[1] if (value := VALUE.search(self.content)) else b""

    @property
    def inline(self) -> bytes:
        return string[2] if (string := INLINE.search(self.content)) else b""

    @property
    def formula(self) -> tuple[dict[bytes, bytes], str] | None:
        """Its attributes and its text."""
        found = FORMULA.search(self.content)
        return (dict(ATTRIBUTE.findall(found[1])), unescape((found[2] or b"").decode())) if found else None

    @property
    def lacks_result(self) -> bool:
        """Whether it is a formula that no spreadsheet has calculated, as libraries write them."""
        return self.formula is not None and self.kind != b"str" and not (self.stored or self.inline)


class SheetXml:
    def __init__(self, xml: bytes) -> None:
        data = DATA.search(xml)  # None in an empty sheet.
        self.xml, self.prefix = xml, data[1] if data else b""
        self.start, self.end = (data.end(), xml.rindex(b"</%bsheetData" % self.prefix)) if data else (0, 0)
        self._found: dict[Address, Cell | None] = {}

    @cached_property
    def outline(self) -> ElementTree.Element:
        """All but the cells: merged areas, links, validations and so on."""
        return ElementTree.fromstring(self.xml[: self.start] + self.xml[self.end :])

    @cached_property
    def _rows(self) -> dict[int, int]:
        """Where the cells of each row start, by its number. A row whose element is empty is left out."""
        rows, number = {}, 0
        for match in self._search(rb"row(?=[\s/>])([^>]*)>"):
            number = int(numbered[2]) if (numbered := NUMBERED.search(match[1])) else number + 1
            if not match[1].endswith(b"/"):
                rows[number] = match.end()
        return rows

    @cached_property
    def _row_starts(self) -> tuple[list[int], list[int]]:
        return list(self._rows), list(self._rows.values())

    def _search(self, element: bytes) -> Iterator[re.Match[bytes]]:
        return re.compile(b"<" + self.prefix + element).finditer(self.xml, self.start, self.end)

    def spans_more_than(self, limit: int) -> bool:
        """Whether the references of its values show that it does. Only cells far to the right are looked at."""
        last = max(self.xml.rfind(b"</%b%b>" % (self.prefix, tag), self.start, self.end) for tag in (b"v", b"is"))
        numbered = NUMBERED.search(self.xml, self.xml.rfind(b"<%bc" % self.prefix, 0, max(last, 0)), last)
        if not numbered or (width := limit // max(int(numbered[2]), 1)) >= MAX_COLUMNS:
            return False
        filled = re.compile(rb' r="([A-Z]{%d,})\d+"[^>]*(?<!/)><(?!/)' % len(letters(width + 1)))
        return any(column_number(name.decode()) > width for name in set(filled.findall(self.xml, self.start, self.end)))

    def cell(self, address: Address) -> Cell | None:
        """None if the cell's row has no cells."""
        if address not in self._found:
            self._found[address] = self._find(address) if address[0] in self._rows else None
        return self._found[address]

    def _find(self, address: Address) -> Cell:
        place = self._rows[address[0]]
        end = self.xml.index(b"</%brow" % self.prefix, place)
        named = self.xml.find(b' r="%b"' % reference(address).encode(), place, end)
        if named > 0 and (match := CELL.match(self.xml, self.xml.rfind(b"<", 0, named))) and named < match.end(2):
            return _cell(match)
        for column, cell in self._row(address[0]):
            if column >= address[1]:
                return cell if column == address[1] else Cell(place, place)
            place = cell.end
        return Cell(place, place)

    def _row(self, number: int) -> Iterator[tuple[int, Cell]]:
        column, start = 0, self._rows[number]
        for match in CELL.finditer(self.xml, start, self.xml.index(b"</%brow" % self.prefix, start)):
            column = column_number(numbered[1].decode()) if (numbered := NUMBERED.search(match[2])) else column + 1
            yield column, _cell(match)

    def cells_with(self, child: bytes) -> Iterator[tuple[Address, Cell]]:
        """The cells that hold an element whose start, after the prefix, matches the pattern `child`."""
        for found in self._search(child):
            match = CELL.match(self.xml, self.xml.rindex(b"<%bc" % self.prefix, 0, found.start()))
            if match and (numbered := NUMBERED.search(match[2])):
                yield (int(numbered[2]), column_number(numbered[1].decode())), _cell(match)
            elif match:
                numbers, starts = self._row_starts
                row = numbers[bisect_right(starts, match.start()) - 1]
                yield from (((row, column), cell) for column, cell in self._row(row) if cell.start == match.start())

    def formula_cells(self) -> Iterator[tuple[Address, Cell]]:
        return self.cells_with(rb"f[\s/>]")

    @cached_property
    def has_formulas(self) -> bool:
        return any(self.formula_cells())

    def rewritten(self, contents: Mapping[Address, str]) -> bytes:
        """The XML in which these cells have this `content`."""
        changes = []
        for address, content in sorted(contents.items()):
            if cell := self.cell(address):
                element = f'<{self.prefix.decode()}c r="{reference(address)}"{content}'
                changes.append((cell.start, cell.end, element.encode("ascii", "xmlcharrefreplace")))
        return spliced(self.xml, changes)


def _cell(match: re.Match[bytes]) -> Cell:
    return Cell(*match.span(), dict(ATTRIBUTE.findall(match[2])), match[3] or b"")
