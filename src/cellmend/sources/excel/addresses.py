"""Cells and areas of a sheet, and their references in A1 notation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from typing import NamedTuple

Address = tuple[int, int]  # Row and column, from 1.

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # Excel's own limits.
# A cell, a rectangle, whole columns or whole rows.
AREA = r"(?:\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)"
SHEET = r"(?:'(?:[^']|'')+'|[\w.]+)"
CORNER = re.compile(r"(\$?)([A-Z]*)(\$?)(\d*)")


@cache
def letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (letters(before) if before else "") + chr(ord("A") + last)


def column_number(name: str) -> int:
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, name, 0)


def reference(address: Address) -> str:
    return f"{letters(address[1])}{address[0]}"


def sheet_name(written: str) -> str:
    """The title that a reference such as 'Ann''s list'!A1 starts with."""
    return written[1:-1].replace("''", "'") if written.startswith("'") else written


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, text: str, down: int = 0, across: int = 0) -> "Area":
        """All that a reference covers as its formula is filled so many cells `down` and `across`."""
        rows: list[int] = []
        columns: list[int] = []
        for corner in text.upper().split(":"):
            if not (match := CORNER.fullmatch(corner)):
                raise ValueError(f"{text!r} is not a reference to cells")
            fixed_column, name, fixed_row, digits = match.groups()
            if name:
                columns += column_number(name), column_number(name) + (0 if fixed_column else across)
            if digits:
                rows += int(digits), int(digits) + (0 if fixed_row else down)
        rows, columns = rows or [1, MAX_ROWS], columns or [1, MAX_COLUMNS]
        return cls(min(rows), min(columns), max(rows), max(columns))

    @property
    def corner(self) -> Address:
        return self.top, self.left

    def overlaps(self, other: "Area") -> bool:
        return (
            self.top <= other.bottom
            and other.top <= self.bottom
            and self.left <= other.right
            and other.left <= self.right
        )


WHOLE_SHEET = Area(1, 1, MAX_ROWS, MAX_COLUMNS)


class AddressIndex:
    """Some cells, to be looked up by area."""

    def __init__(self, addresses: Iterable[Address]) -> None:
        self.rows: dict[int, list[int]] = {}
        for row, column in sorted(addresses):
            self.rows.setdefault(column, []).append(row)
        self.columns = sorted(self.rows)

    def within(self, area: Area) -> Iterator[Address]:
        for column in self.columns[bisect_left(self.columns, area.left) : bisect_right(self.columns, area.right)]:
            rows = self.rows[column]
            for at in range(bisect_left(rows, area.top), bisect_right(rows, area.bottom)):
                yield rows[at], column
