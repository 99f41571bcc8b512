"""What calamine does not give of an OpenDocument spreadsheet: its formulas, and its long durations."""

import io
import re
from collections.abc import Iterator
from datetime import timedelta
from xml.etree import ElementTree

from cellmend.sources.excel.addresses import Area
from cellmend.sources.excel.formulas import Formula, precedents
from cellmend.sources.excel.package import Package
from cellmend.sources.excel.workbook import Sheet

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ON_THIS_SHEET = re.compile(r"\[\.([$\w]+)(?:(:)\.([$\w]+))?\]")  # Such as [.A1:.B9].
DURATION = re.compile(r'time-value="((-?)PT(\d+)H(\d+)M([\d.]+)S)"')


def read_durations(package: Package, sheet: Sheet) -> None:
    """calamine leaves a duration that is no time of day as its ISO 8601 text."""
    spans = {
        text: timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds)) * (-1 if sign else 1)
        for text, sign, hours, minutes, seconds in set(DURATION.findall(package.read("content.xml").decode()))
    }
    for values in sheet.columns.values() if spans else ():
        values[:] = map(spans.get, values, values)


def ods_formulas(package: Package, position: int) -> Iterator[Formula]:
    xml, sheet, row = package.read("content.xml"), 0, 1
    for _, element in ElementTree.iterparse(io.BytesIO(xml)) if b":formula" in xml else ():
        if element.tag == f"{TABLE}table":
            if (sheet := sheet + 1) > position:
                return
        elif element.tag == f"{TABLE}table-row":
            if sheet == position:
                yield from _row_formulas(element, row)
                row += _count(element, "rows-repeated")
            element.clear()


def _row_formulas(cells: ElementTree.Element, row: int) -> Iterator[Formula]:
    column = 1
    for cell in cells:
        if text := cell.get(f"{TABLE}formula"):
            height = _count(cells, "rows-repeated") * _count(cell, "matrix-rows-spanned")
            width = _count(cell, "columns-repeated") * _count(cell, "matrix-columns-spanned")
            plain = ON_THIS_SHEET.sub(r"\1\2\3", text.partition("=")[2])
            reads = precedents(plain, (0, 0), {}, lambda title: False)
            yield Formula(Area(row, column, row + height - 1, column + width - 1), list(reads))
        column += _count(cell, "columns-repeated")


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}", 1))
