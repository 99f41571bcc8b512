"""The lists from which a sheet lets its cells be filled."""

import re
from collections.abc import Callable, Iterator

from cellmend.sources.excel.addresses import AREA, SHEET, Area, sheet_name
from cellmend.sources.excel.book_xml import BookXml
from cellmend.sources.excel.sheet_xml import SheetXml
from cellmend.sources.excel.values import cell_text
from cellmend.sources.excel.workbook import Sheet

SOURCE = re.compile(rf"(?:({SHEET})!)?({AREA})")


def allowed_lists(
    xml: SheetXml, title: str, book: BookXml, sheets: Callable[[str], Sheet]
) -> Iterator[tuple[Area, frozenset[str]]]:
    """Each area with a list that is typed out, or is a range or the name of one. A calculated list is not known."""
    for rule in xml.outline.iterfind(".//{*}dataValidation[@type='list']"):
        source = "".join(text for formula in rule.iterfind("{*}formula1") for text in formula.itertext()).strip()
        source = source.removeprefix("=")
        source = book.defined(source, title) or source
        if re.fullmatch(r'"([^"]|"")*"', source):
            allowed = frozenset(item.strip() for item in source[1:-1].replace('""', '"').split(","))
        elif (match := SOURCE.fullmatch(source)) and (on := sheet_name(match[1] or "") or title) in book.sheet_parts:
            allowed = frozenset(filter(None, map(cell_text, sheets(on).values(Area.of(match[2])))))
        else:
            continue
        # Excel 2010's form of the rule, which may name another sheet, has its areas in an element.
        for area in (rule.get("sqref") or rule.findtext("{*}sqref") or "").split():
            yield Area.of(area), allowed
