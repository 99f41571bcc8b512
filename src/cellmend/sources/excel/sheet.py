"""A table on one sheet of a workbook, whatever the format of its file."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

import polars as pl

from cellmend.errors import InputError, shown
from cellmend.sources.excel.addresses import Address, reference
from cellmend.sources.excel.formulas import Formula, first_stale
from cellmend.sources.excel.values import (
    EPOCH,
    ErrorValue,
    cell_text,
    column_texts,
    column_type,
    storable,
)
from cellmend.sources.excel.workbook import Sheet, Workbook
from cellmend.sources.header import HEAD, find_header, numbered
from cellmend.sources.inputs import InputFile
from cellmend.sources.source import Batch, Edit, Source, batch_rows, traces
from cellmend.sources.typed import DECIMAL, StorageType, kind_of, parse
from cellmend.table import public_names


def _header_index(sheet: Sheet) -> int:
    """How many rows of titles stand above the header."""
    head = list(islice(zip(*sheet.columns.values(), strict=True), HEAD))
    width = max(at + 1 for row in head for at, value in enumerate(row) if value is not None)
    return find_header(
        [[cell_text(v) or "" for v in row[:width]] if row.count(None) < len(row) else [] for row in head]
    )


class SheetTable(Source):
    """A cell reads as its value, whatever its number format. A formula reads as its stored result."""

    format = "excel"
    epoch = EPOCH

    def __init__(self, workbook: Workbook, sheet: Sheet, header: bool) -> None:
        self.file: InputFile = workbook.file
        self.workbook, self.sheet = workbook, sheet
        self.name = f"{self.file.name} sheet {shown(sheet.title)}"
        titles = _header_index(sheet) if header else 0
        used = {at: values for at, values in sheet.columns.items() if any(v is not None for v in values[titles:])}
        # The sheet's numbers for the table's columns, for its first row, and for the first below any header.
        self.columns, self.top, self.first = list(used), sheet.top + titles, sheet.top + titles + header
        headers = [cell_text(values[titles]) or "" for values in used.values()] if header else numbered(len(used))
        self.names = public_names(headers)
        self.values = [values[titles + header :] for values in used.values()]

    @abstractmethod
    def formulas(self) -> Iterable[Formula]:
        """Those on this sheet, in the order of its rows."""

    def batches(self) -> Iterator[Batch]:
        step = batch_rows(len(self.names))
        for start in range(0, len(self.values[0]), step):
            yield Batch.of([column_texts(values[start : start + step]) for values in self.values])

    @cached_property
    def types(self) -> list[StorageType]:
        return list(map(column_type, self.values))

    def addresses(self, cells: pl.DataFrame) -> list[Address]:
        return [(self.first + row, self.columns[column]) for row, column in cells.select("row", "column").rows()]

    def holds(self, column: int) -> str:
        return f"values of type {self.types[column].kind}"

    def hold(self, column: int, text: str) -> str | None:
        try:
            value = self.types[column].value(text)
        except ValueError:
            return None
        return cell_text(value) or "" if storable(value, self.epoch) else None

    def trace(self, cells: pl.DataFrame) -> pl.DataFrame:
        raws = [_raw(self.values[column][row]) for row, column in cells.select("row", "column").rows()]
        return traces([f"cell {reference(address)}" for address in self.addresses(cells)], raws)

    def new_value(self, edit: Edit) -> Any:
        if not edit.value:
            return None
        if edit.raw == "error":
            return ErrorValue(edit.value)
        if edit.raw and DECIMAL.fullmatch(edit.raw) and cell_text(float(edit.raw)) == edit.value:
            return float(edit.raw)
        with suppress(ValueError):
            return parse(edit.value, edit.raw) if edit.raw else self.types[edit.column].value(edit.value)
        return edit.value

    def check_results(self, edits: pl.DataFrame, top: int, advice: str) -> None:
        """Refuse to write the stored results of formulas, from the row `top` down, that these EDITS may outdate."""
        with self.workbook.reading():
            stale = first_stale(self.formulas(), self.addresses(edits), top)
        if stale:
            formula, repaired = map(reference, stale)
            raise InputError(
                f"{self.name} cell {formula}: this formula may depend on the change to {repaired}, "
                f"so its stored result cannot be written as a value; {advice}"
            )


def _raw(value: Any) -> str:
    """A value's kind or, for a float, the digits that its text leaves out."""
    if type(value) is ErrorValue:
        return "error"
    return repr(value) if type(value) is float else kind_of(type(value)) or ""
