"""The cells that the user checked, matched to the table."""

import operator
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from cellmend.errors import InputError, shown
from cellmend.labels.reformatting import by_spreadsheet, insists, loses_digits, retyped, shape
from cellmend.labels.worksheet import Line, Worksheet, kind_of_worksheet, write_worksheet
from cellmend.sources import PathLike, Scan
from cellmend.sources.source import Batch, named_frame
from cellmend.sources.typed import text_of
from cellmend.table import Label, Labels, Table, public_names

GivenLabels = Mapping[int, Mapping[Any, Any]] | PathLike | None
UNKNOWN = "?"
SHAPE_ROWS = 1000  # The first rows of a column, which show its commoner forms.


@dataclass(frozen=True)
class Checked:
    """Labels, the rows that hold them, and the cells of a labels file that a spreadsheet seems to have reformatted."""

    labels: Labels
    rows: Table
    reformatted: Labels = ()


def read_labels(given: GivenLabels, scan: Scan) -> Checked:
    if isinstance(given, str | os.PathLike):
        return _from_file(Worksheet(given, "labels", ["row"]), scan)
    if not isinstance(given, Mapping | None) or not all(isinstance(cells, Mapping) for cells in (given or {}).values()):
        raise InputError("labels must be {row: {column: true value}}, or the path of a file from `cellmend sample`")
    truths = {
        (_row(row, scan), scan.position(name)): _text(truth)
        for row, cells in (given or {}).items()
        for name, truth in cells.items()
    }
    rows, values = _rows({row for row, _ in truths}, scan)
    labels = [Label(row, column, values[row][column], truth) for (row, column), truth in truths.items()]
    return Checked(_as_held(labels, scan), rows)


def _text(truth: Any) -> str:
    return "" if type(truth).__name__ in ("NAType", "NaTType") else text_of(truth) or ""


def _row(row: Any, scan: Scan) -> int:
    try:
        number = operator.index(row)
    except TypeError:
        raise InputError(f"labels: {row!r} is not a row number; rows count from 0") from None
    if (indexed := scan.source.indexed_row(number)) is not None:
        raise InputError(
            f"labels: {number} is ambiguous, as rows go by position and the index has {number} at position {indexed}; "
            f"pass frame.reset_index(drop=True), with the key {number} for that position or {indexed} for that index"
        )
    if not 0 <= number < len(scan):
        raise InputError(f"labels: {_no_row(number, scan)}")
    return number


def _no_row(row: int, scan: Scan) -> str:
    return f"{scan.source.name} has no row {row}; its {len(scan):,} rows count from 0"


def _rows(numbers: set[int], scan: Scan) -> tuple[Table, dict[int, list[str]]]:
    rows = scan.take(np.array(sorted(numbers), np.int64))
    texts = zip(*(column.read(np.arange(len(rows))) for column in rows.columns), strict=True)
    return rows, dict(zip(rows.rows.tolist(), map(list, texts), strict=True))


def _as_held(labels: list[Label], scan: Scan) -> Labels:
    """In order, and spelt as the source would: in a column of floats, 5 confirms 5.0."""
    held = []
    for label in sorted(labels, key=lambda label: (label.row, label.column)):
        truth = scan.source.hold(label.column, label.truth) if label.wrong else None
        if label.column not in scan.source.opaque:
            held.append(label if truth is None else Label(label.row, label.column, label.value, truth))
    return tuple(held)


def _from_file(sheet: Worksheet, scan: Scan) -> Checked:
    lines = [(line, line.number(line.get("row"))) for line in sheet.lines()]
    for line, row in lines:
        if row >= len(scan):
            raise line.error(_no_row(row, scan))
    rows, values = _rows({row for _, row in lines}, scan)
    by_cell = _lists_cells(sheet, scan)
    columns = {} if by_cell else _columns(sheet, scan)
    labels: dict[tuple[int, int], Label] = {}
    suspect = []
    for line, row in lines:
        _check_original(line, row, values[row], scan)
        shown_at = {line.column(line.get("column"), scan): sheet.positions["value"]} if by_cell else columns
        for column, at in shown_at.items():
            value, truth = values[row][column], line.cells[at]
            if truth is None:
                raise line.error(f"the line ends before {shown(sheet.names[at])}; add its field, with ? if unknown")
            if truth == UNKNOWN != value:
                continue
            forced = insists(value, truth)
            label = Label(row, column, value, value if retyped(value, truth) else truth[forced:])
            if label.wrong and not forced and _in_doubt(label, scan):
                suspect.append(label)
            elif labels.setdefault((row, column), label) != label:
                raise line.error(f"row {row} already has another value for {shown(scan.names[column])}; keep one")
    return Checked(_as_held(list(labels.values()), scan), rows, tuple(suspect))


def _lists_cells(sheet: Worksheet, scan: Scan) -> bool:
    """Whether it has a line for each cell. So has a list of findings, but there `value` is the wrong one."""
    names = sheet.positions.keys()
    return names >= {"column", "value"} and "suggestion" not in names and "column" not in scan.names


def _columns(sheet: Worksheet, scan: Scan) -> dict[int, int]:
    """For each column of the table that the file shows, where it does."""
    headers, columns = _headers(scan)[1:], {}
    # A file that was written as CSV and saved as .xlsx keeps the apostrophe before a name like a formula.
    written = {mark + name: at for mark in ("'", "") for at, name in enumerate(headers)}
    for at, name in enumerate(sheet.names):
        if at in (sheet.mark, sheet.positions["row"]):
            continue
        try:
            columns[written[name] if name in written else scan.position(name)] = at
        except InputError as error:
            remarks = not name.strip() or (sheet.mark is not None and at > sheet.mark)
            if not remarks:
                raise InputError(f"{sheet.name}: {error}") from None
    return columns


def _headers(scan: Scan) -> tuple[str, ...]:
    return public_names(["row", *scan.names])


def _check_original(line: Line, row: int, values: list[str], scan: Scan) -> None:
    if line.exact is not None and line.exact != values:
        pairs = zip(scan.names, line.exact, values, strict=False)
        changes = (f"{shown(name)} was {shown(old)} and is now {shown(new)}" for name, old, new in pairs if old != new)
        raise line.error(
            f"these labels were made for another version of the table, or their last column was edited (in row {row}, "
            f"{next(changes, 'the columns differ')}); make new ones with `cellmend sample`"
        )


def _in_doubt(label: Label, scan: Scan) -> bool:
    """A change that a spreadsheet could make is the user's only if it moves the value to a commoner form."""
    if label.value.strip() == label.truth or not by_spreadsheet(label.value, label.truth):
        return False
    if loses_digits(label.value, label.truth):
        return True
    shapes = Counter(map(shape, next(scan.chunks()).columns[label.column].texts().head(SHAPE_ROWS).drop_nulls()))
    return shapes[shape(label.truth)] <= shapes[shape(label.value)]


def holds_corrections(path: PathLike) -> bool:
    """Whether this is a labels file in which the user has changed something."""
    if kind_of_worksheet(path) != "labels":
        return False
    try:
        sheet = Worksheet(path, "labels")
        shown_at = [at for at in range(1, len(sheet.names)) if at != sheet.mark]
        return any([line.cells[at] for at in shown_at] != line.exact for line in sheet.lines())
    except InputError:
        return True  # It was readable when it was written.


def write_labels(path: PathLike, scan: Scan, rows: list[int], earlier: Labels = ()) -> None:
    """Write the rows of the `earlier` labels, as the user left them, and then these `rows` to be checked."""
    old = sorted({label.row for label in earlier} - set(rows))
    _, values = _rows({*old, *rows}, scan)
    answers = {row: [UNKNOWN] * len(scan.names) for row in old} | {row: list(values[row]) for row in rows}
    for label in earlier:
        forced = label.wrong and by_spreadsheet(label.value, label.truth)
        answers[label.row][label.column] = "'" * forced + label.truth
    columns = [pl.Series(list(answers), dtype=pl.Int64)]
    columns += [
        pl.Series([cells[at] or None for cells in answers.values()], dtype=pl.String) for at in range(len(scan.names))
    ]
    exact = Batch.of([[values[row][at] for row in answers] for at in range(len(scan.names))]).cells
    write_worksheet(path, "labels", named_frame(columns, _headers(scan)), exact)
