"""A table in an .xlsx or .xlsm file. Only the repaired cells' own XML is rewritten."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import time
from functools import cache, cached_property
from typing import IO, Any

import polars as pl

from cellmend.errors import InputError
from cellmend.sources.excel.addresses import WHOLE_SHEET, Address, AddressIndex, Area, reference
from cellmend.sources.excel.book_xml import BookXml
from cellmend.sources.excel.dates import DateStyles
from cellmend.sources.excel.formulas import Formula, first_stale, precedents
from cellmend.sources.excel.links import Hyperlink, find_links, with_attribute
from cellmend.sources.excel.package import relationships_part
from cellmend.sources.excel.sheet import SheetTable
from cellmend.sources.excel.sheet_xml import Cell
from cellmend.sources.excel.strings import RUN, RichText
from cellmend.sources.excel.validation import allowed_lists
from cellmend.sources.excel.values import cell_kind, cell_text, content
from cellmend.sources.excel.workbook import Sheet, Workbook
from cellmend.sources.limits import MEGABYTE
from cellmend.sources.source import Edit, each_edit, traces
from cellmend.sources.typed import TEMPORAL

RECALCULATE = "write .xlsx, recalculate and save that in a spreadsheet, and then convert it"


class Excel(SheetTable):
    """The `raw` of a cell with rich text or a link to its own address is JSON, which holds those besides its kind."""

    def __init__(self, workbook: Workbook, book: BookXml, sheet: Sheet, header: bool) -> None:
        with workbook.reading():
            self.package, self.book = book.package, book
            self.part, self.epoch = self.book.sheet_parts[sheet.title], self.book.epoch
            self.xml, self.dates = book.sheet(sheet.title), DateStyles(self.book)
            self._correct_dates(sheet)
        super().__init__(workbook, sheet, header)

    def _correct_dates(self, sheet: Sheet) -> None:
        if self.dates.thai or any(time in set(map(type, values)) for values in sheet.columns.values()):
            for (row, column), value in self.dates.misread(self.xml):
                if type(sheet.columns[column][row - sheet.top]) in (time, float):  # A duration may well be negative.
                    sheet.columns[column][row - sheet.top] = value

    def formulas(self) -> Iterator[Formula]:
        named = zip(self.names, self.columns, strict=True)
        columns = {name.lower(): number for name, number in named if f"{name}#2" not in self.names}  # Not repeats.

        def elsewhere(title: str) -> bool:
            return title != self.sheet.title and title in self.book.sheet_parts and not self.book.has_formulas(title)

        for address, cell in self.xml.formula_cells():
            attributes, text = cell.formula or ({}, "")
            kind = attributes.get(b"t")
            cells = Area.of(attributes[b"ref"].decode()) if b"ref" in attributes else Area(*address, *address)
            if kind == b"dataTable":
                yield Formula(cells, [WHOLE_SHEET])
            elif text:  # The first cell of a shared formula has the text for all of them.
                filled = (cells.bottom - address[0], cells.right - address[1]) if kind == b"shared" else (0, 0)
                yield Formula(cells, list(precedents(text, filled, columns, elsewhere)))

    def check_convertible(self, edits: pl.DataFrame) -> None:
        with self.workbook.reading():
            formulas = [(address, cell) for address, cell in self.xml.formula_cells() if address[0] >= self.top]
            # XlsxWriter stores 0 for every result, and asks for them to be calculated on opening.
            placeholders = self.book.recalculates and all(cell.stored == b"0" for _, cell in formulas)
            for address, cell in formulas:
                if placeholders or self.book.outdated or cell.lacks_result:
                    fault = "an outdated result" if self.book.outdated else "no stored result"
                    raise InputError(f"{self.name} cell {reference(address)}: this formula has {fault}; {RECALCULATE}")
        self.check_results(edits, self.top, RECALCULATE)

    @cached_property
    def _lists(self) -> list[tuple[Area, frozenset[str]]]:
        sheets = cache(lambda title: self.sheet if title == self.sheet.title else self.workbook.sheet(title))
        return list(allowed_lists(self.xml, self.sheet.title, self.book, sheets))

    def exempt(self, cells: pl.DataFrame) -> pl.Series:
        """A value that the cell's own list allows is right, and a formula that has no stored result is not missing."""
        with self.workbook.reading():
            if not (self._lists or self.xml.has_formulas):
                return super().exempt(cells)
            addresses = self.addresses(cells)
            texts, index = dict(zip(addresses, cells["value"], strict=True)), AddressIndex(addresses)
            found = {at for area, allowed in self._lists for at in index.within(area) if texts[at] in allowed}
            found |= {
                at for at, text in texts.items() if not text and (cell := self.xml.cell(at)) and cell.lacks_result
            }
        return pl.Series([address in found for address in addresses], dtype=pl.Boolean)

    @cached_property
    def _locked_areas(self) -> list[tuple[Area, str]]:
        """The areas of cells that hold no formula themselves, and yet must not be written."""
        locked = []
        for merged in self.xml.outline.iterfind("{*}mergeCells/*"):
            area, why = Area.of(merged.get("ref", "")), "part of a merged cell"
            locked += [(area._replace(top=area.top + 1), why), (area._replace(left=area.left + 1), why)]
        arrays = self.xml.cells_with(rb"""f\s[^>]*["'](?:array|dataTable)["']""") if self.xml.has_formulas else ()
        for _, cell in arrays:
            if cell.formula and (covered := cell.formula[0].get(b"ref")):
                locked.append((Area.of(covered.decode()), "the result of a formula"))
        # A table's definition repeats these cells, and formulas and pivot tables refer to its headers by name.
        for table in map(self.package.tree, self.package.related(self.part, "table")):
            area = Area.of(table.get("ref", ""))
            headers, totals = int(table.get("headerRowCount", 1)), int(table.get("totalsRowCount", 0))
            locked.append((area._replace(bottom=area.top + headers - 1), "the header of an Excel table"))
            locked.append((area._replace(top=area.bottom - totals + 1), "in the totals row of an Excel table"))
        return locked

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        if not (addresses := self.addresses(cells)):
            return []
        with self.workbook.reading():
            index = AddressIndex(addresses)
            locked = {address: why for area, why in self._locked_areas for address in index.within(area)}
            links = self._own_links(addresses)
            suggestions = cells["suggestion"] if "suggestion" in cells.columns else [None] * cells.height
            for address, suggestion in zip(addresses, suggestions, strict=True):
                if not (cell := self.xml.cell(address)):
                    locked[address] = "in an empty row"
                elif b"vm" in cell.attributes:
                    locked[address] = "a picture or a linked record"
                elif cell.formula:
                    locked[address] = "a formula"
                elif (
                    (link := links.get(address)) and not link.leads_to(suggestion) and (link.fixed or suggestion == "")
                ):
                    locked[address] = "a link that would keep the old address"
        return [f"the cell is {locked[address]}" if address in locked else None for address in addresses]

    def _links(self, addresses: Sequence[Address]) -> dict[Address, Hyperlink]:
        return find_links(self.package, self.part, self.xml, AddressIndex(addresses))

    def _own_links(self, addresses: Sequence[Address]) -> dict[Address, Hyperlink]:
        """The links that lead to what their cell says."""
        return {at: link for at, link in self._links(addresses).items() if link.leads_to(cell_text(self._held(at)))}

    def _held(self, address: Address) -> Any:
        return self.sheet.columns[address[1]][address[0] - self.sheet.top]

    def _rich_text(self, address: Address) -> RichText | None:
        if type(self._held(address)) is not str or not (cell := self.xml.cell(address)):
            return None
        markup = self.book.rich_strings.get(int(cell.stored), b"") if cell.kind == b"s" else cell.inline
        return RichText(markup.decode()) if RUN.search(markup) else None

    def trace(self, cells: pl.DataFrame) -> pl.DataFrame:
        plain, addresses, raws = super().trace(cells), self.addresses(cells), []
        with self.workbook.reading():
            links = self._links(addresses)
            for address, kind in zip(addresses, plain["raw"], strict=True):
                rich, link = self._rich_text(address), links.get(address)
                more = ({"runs": rich.markup} if rich else {}) | ({"link": link.target} if link else {})
                raws.append(json.dumps({"kind": kind} | more) if more else kind)
        return traces(plain["place"], raws)

    def write(self, edits: pl.DataFrame, stream: IO[bytes]) -> None:
        if not edits.height:
            stream.writelines(self.file.pieces(MEGABYTE))
            return
        listed = {(self.first + edit.row, self.columns[edit.column]): edit for edit in each_edit(edits)}
        with self.workbook.reading():
            examples = {column: self._example(column) for column in edits["column"].unique().to_list()}
            contents = {at: self._content(at, edit, examples[edit.column]) for at, edit in listed.items()}
            replaced = self._with_links(self.xml.rewritten(contents), listed)
            if any(map(self.book.has_formulas, self.book.sheet_parts)):
                stale = first_stale(self.formulas(), listed.keys(), self.top)
                replaced[self.book.part] = self.book.recalculating(outdated=stale is not None)
            packed = self.package.packed(replaced)
        self.file.open().close()  # Raises if the file has changed since it was read.
        stream.write(packed)

    def _with_links(self, xml: bytes, edits: dict[Address, Edit]) -> dict[str, bytes]:
        """The sheet's part, and that of its relationships if links have to follow their cells."""
        targets, texts = {}, {}
        for address, link in self._links(list(edits)).items():
            edit, old = edits[address], cell_text(self._held(address))
            follows = link.leads_to(old) and edit.value and not link.leads_to(edit.value) and edit.raw is None
            target = link.following(edit.value or "") if follows else _traced(edit).get("link", link.target)
            if target != link.target and not link.fixed:
                targets[link.id], texts[link.id] = target, edit.value or ""
        if not targets:
            return {self.part: xml}
        listing, after_cells = relationships_part(self.part), len(xml) - len(self.xml.xml) + self.xml.end
        return {
            self.part: with_attribute(xml, "hyperlink", "display", texts, after_cells),
            listing: with_attribute(self.package.read(listing), "Relationship", "Target", targets),
        }

    def _content(self, address: Address, edit: Edit, example: Cell | None) -> str:
        traced, cell = _traced(edit), self.xml.cell(address) or Cell(0, 0)
        value = self.new_value(edit._replace(raw=traced.get("kind", edit.raw)))
        if type(value) is str and edit.raw is None and (rich := self._rich_text(address)):
            value = rich.respelt(value)
        elif "runs" in traced:
            with suppress(SyntaxError):  # The findings may have been edited.
                value = restored if (restored := RichText(traced["runs"])) == value else value
        style = self._style(edit, value, cell, example or cell)
        return content(value, style, self.epoch, self.xml.prefix.decode())

    def _style(self, edit: Edit, value: Any, cell: Cell, example: Cell) -> int:
        """The cell's own style, unless the value would read as another in it: a date is a number in a date's style."""
        old, new = (cell_kind(type(each)) for each in (self.values[edit.column][edit.row], value))
        borrows = cell.start == cell.end or (old != new and new in TEMPORAL and edit.raw is None)
        styles = [example.style] if borrows else [cell.style, example.style]
        if new in (None, "text", "bool"):
            return styles[0]
        dated = self.dates.styles
        return next((style for style in (*styles, 0, *sorted(dated)) if (style in dated) == (new in TEMPORAL)), 0)

    def _example(self, column: int) -> Cell | None:
        """A cell that holds the column's usual kind of value."""
        kind = self.types[column].kind
        row = next((row for row, value in enumerate(self.values[column]) if cell_kind(type(value)) == kind), 0)
        return self.xml.cell((self.first + row, self.columns[column]))


def _traced(edit: Edit) -> dict[str, str]:
    if edit.raw and edit.raw.startswith("{"):
        with suppress(ValueError):
            return {name: text for name, text in json.loads(edit.raw).items() if isinstance(text, str)}
    return {}
