"""The formulas in Excel's binary formats, [MS-XLS] and [MS-XLSB], of which calamine gives only the results."""

import io
import struct
from collections.abc import Iterator
from typing import NamedTuple

import olefile

from cellmend.sources.excel.addresses import WHOLE_SHEET, Area
from cellmend.sources.excel.formulas import Formula
from cellmend.sources.excel.package import Package
from cellmend.sources.varint import read_varint

# The first byte of the tokens that matter here. Those from 0x20 on also come with 0x20 or 0x40 added.
EXP, STRING, ATTRIBUTE, FUNCTION, VARIADIC = 0x01, 0x17, 0x19, 0x21, 0x22
REF, AREA, SHARED_REF, SHARED_AREA = 0x24, 0x25, 0x2C, 0x2D
# The bytes that follow each token that reads no cell: operators and constants.
PLAIN = dict.fromkeys([*range(0x03, 0x11), *range(0x12, 0x17)], 0) | {0x1C: 1, 0x1D: 1, 0x1E: 2, 0x1F: 8}
CHOOSE = 0x04  # The one attribute whose length varies.
INDIRECT = (78, 148, 255)  # OFFSET, INDIRECT and any function that a macro defines.
RELATIVE_COLUMN, RELATIVE_ROW = 0x4000, 0x8000

# Kinds of record. The mappings say where the tokens of a formula start. Shared and array formulas fill an area.
XLS_SHEET, XLS_FORMULA, XLS_END = 0x85, 0x06, 0x0A
XLS_FILLED = {0x4BC: 8, 0x221: 12}
XLSB_SHEET, XLSB_ROW, XLSB_TEXT_FORMULA = 156, 0, 8
XLSB_FORMULAS = {XLSB_TEXT_FORMULA: 14, 9: 18, 10: 11, 11: 11}
XLSB_FILLED = {427: 16, 426: 17}


class BiffVersion(NamedTuple):
    row: str  # The struct code of a row's number.
    rows: int
    columns: int


XLS, XLSB = BiffVersion("H", 1 << 16, 1 << 8), BiffVersion("I", 1 << 20, 1 << 14)


def _reads(tokens: bytes, cells: Area, dialect: BiffVersion) -> Iterator[Area]:
    """What a formula in these cells reads. Any token that is not known here counts as the whole sheet."""
    at = 0
    while at < len(tokens):
        token, at = tokens[at] if tokens[at] < 0x20 else tokens[at] & 0x1F | 0x20, at + 1
        if token in PLAIN:
            at += PLAIN[token]
        elif token == EXP:  # The record of the shared or array formula has the tokens.
            return
        elif token == STRING:
            length, wide = tokens[at : at + 2] if dialect is XLS else (struct.unpack_from("<H", tokens, at)[0], 1)
            at += 2 + length * (1 + wide % 2)
        elif token == ATTRIBUTE and tokens[at] != CHOOSE:
            at += 3
        elif token in (FUNCTION, VARIADIC):
            at += 2 + (token == VARIADIC)
            if struct.unpack_from("<H", tokens, at - 2)[0] in INDIRECT:
                yield WHOLE_SHEET
        elif token in (REF, AREA, SHARED_REF, SHARED_AREA):
            corners = 1 if token in (REF, SHARED_REF) else 2
            layout = struct.Struct(f"<{corners}{dialect.row}{corners}H")
            numbers, at = layout.unpack_from(tokens, at), at + layout.size
            shared, rows, columns = token >= SHARED_REF, [], []
            for row, column in zip(numbers[:corners], numbers[corners:], strict=True):
                down = (cells.top, cells.bottom) if shared and column & RELATIVE_ROW else (1,)
                across = (cells.left, cells.right) if shared and column & RELATIVE_COLUMN else (1,)
                rows += [(start - 1 + row) % dialect.rows + 1 for start in down]
                columns += [(start - 1 + column) % dialect.columns + 1 for start in across]
            yield Area(min(rows), min(columns), max(rows), max(columns))
        else:
            yield WHOLE_SHEET
            return


def _formula(cells: Area, record: bytes, at: int, dialect: BiffVersion) -> Formula:
    """The tokens follow their length, which is `at` this place in the record."""
    [length], start = struct.unpack_from(f"<{dialect.row}", record, at), at + struct.calcsize(f"<{dialect.row}")
    return Formula(cells, list(_reads(record[start : start + length], cells, dialect)))


def _area(top: int, bottom: int, left: int, right: int) -> Area:
    return Area(top + 1, left + 1, bottom + 1, right + 1)


def xls_formulas(data: bytes, position: int) -> Iterator[Formula]:
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        current = container.exists("Workbook")  # Excel 95 calls it Book, and lays its tokens out otherwise.
        stream = container.openstream("Workbook" if current else "Book").read()
    starts = [struct.unpack_from("<I", record)[0] for kind, record in _xls_records(stream, 0) if kind == XLS_SHEET]
    for kind, record in _xls_records(stream, starts[position]):
        if kind == XLS_FORMULA:
            row, column = struct.unpack_from("<HH", record)
            cells = _area(row, row, column, column)
            yield _formula(cells, record, 20, XLS) if current else Formula(cells, [WHOLE_SHEET])
        elif kind in XLS_FILLED and current:
            yield _formula(_area(*struct.unpack_from("<HHBB", record)), record, XLS_FILLED[kind], XLS)


def _xls_records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """The records up to the next end of a substream. A sheet's cells come before any chart in it."""
    while at < len(stream) and (header := struct.unpack_from("<HH", stream, at))[0] != XLS_END:
        yield header[0], stream[at + 4 : (at := at + 4 + header[1])]


def xlsb_formulas(package: Package, position: int) -> Iterator[Formula]:
    sheets = [record for kind, record in _xlsb_records(package.read(package.book_part)) if kind == XLSB_SHEET]
    [length] = struct.unpack_from("<I", sheets[position], 8)
    link = package.relationships(package.book_part)[sheets[position][12 : 12 + 2 * length].decode("utf-16-le")]
    row = 0
    for kind, record in _xlsb_records(package.read(link.target)):
        if kind == XLSB_ROW:
            [row] = struct.unpack_from("<I", record)
        elif kind in XLSB_FORMULAS:
            [column] = struct.unpack_from("<I", record)
            text = 2 * struct.unpack_from("<I", record, 8)[0] if kind == XLSB_TEXT_FORMULA else 0
            yield _formula(_area(row, row, column, column), record, XLSB_FORMULAS[kind] + text, XLSB)
        elif kind in XLSB_FILLED:
            yield _formula(_area(*struct.unpack_from("<4I", record)), record, XLSB_FILLED[kind], XLSB)


def _xlsb_records(part: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(part):
        kind, at = read_varint(part, at)
        size, at = read_varint(part, at)
        yield kind, part[at : (at := at + size)]
