"""A SQLite table. Each cell has a type of its own, which is read with its value and kept for writing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import polars as pl
import sqlalchemy as sa

from cellmend.errors import InputError
from cellmend.sources.sql.connection import Connection
from cellmend.sources.sql.updating import UpdatableTable
from cellmend.sources.typed import DECIMAL, StorageType, kind_of, parse, text_of

CLASSES = (type(None), str, int, float, bytes)
LARGEST_INTEGER = 2**63 - 1
# A foreign key may spell the names in another case.
REFERENCED = """
    select own.name from sqlite_master as child, pragma_foreign_key_list(child.name) as link
    join pragma_table_xinfo(:name) as own on own.name = link."to" collate nocase
    where child.type = 'table' and link."table" = :name collate nocase"""


class SqliteTable(UpdatableTable):
    def __init__(self, connection: Connection, table: str | None) -> None:
        self._classes: defaultdict[int, bytearray] = defaultdict(bytearray)  # Each cell's index in CLASSES.
        super().__init__(connection, table)

    def _opening(self, wait: int, writing: bool) -> Sequence[str]:
        """Foreign keys go unchecked unless that is asked for. No row can be locked, so a writer locks the file."""
        timeout = f"pragma busy_timeout = {wait * 1000}"
        return (timeout, "pragma foreign_keys = on", "begin immediate") if writing else (timeout,)

    def _find_referenced(self, link: sa.Connection) -> Iterable[str]:
        return link.scalars(sa.text(REFERENCED), {"name": self.table.name})

    def _reading(self, column: int) -> sa.ColumnElement[Any]:
        return self.table.c[column]

    def _keep(self, column: int, values: Sequence[Any]) -> None:
        self._classes[column] += bytes(map({cls: at for at, cls in enumerate(CLASSES)}.__getitem__, map(type, values)))

    def _texts(self, column: int, values: Sequence[Any]) -> Sequence[str | None]:
        if set(map(type, values)) <= {type(None), str}:
            return values
        return [None if value is None else value.hex() if type(value) is bytes else str(value) for value in values]

    def _native(self, column: int, text: str, kind: str) -> Any:
        with suppress(ValueError):
            return float(text) if kind == "float" else parse(text, kind)
        return text

    def _is_opaque(self, column: int) -> bool:
        return CLASSES.index(bytes) in self._classes[column]

    def _kind(self, row: int, column: int) -> str:
        return kind_of(CLASSES[self._classes[column][row]]) or "text"

    @cached_property
    def _types(self) -> dict[int, StorageType]:
        return {
            column: StorageType.counted(
                +Counter[type | str]({cls: classes.count(at) for at, cls in enumerate(CLASSES)})
            )
            for column, classes in self._classes.items()
        }

    def _bound(self, column: int, text: str) -> Any:
        """The value as SQLite will store it, by the affinity of the column's declared type."""
        if not text:
            return super()._bound(column, text)
        value, declared = self._types[column].value(text), self.columns[column]["type"]
        if type(value) is int and abs(value) > LARGEST_INTEGER:
            raise ValueError(text)
        if isinstance(declared, sa.String | sa.LargeBinary | sa.types.NullType):
            return value
        if type(value) is str and DECIMAL.fullmatch(value.strip()):  # "0033" would be stored as 33.
            raise ValueError(text)
        whole = type(value) is float and value.is_integer() and abs(value) < LARGEST_INTEGER
        return int(value) if whole and not isinstance(declared, sa.Float) else value

    def holds(self, column: int) -> str:
        return f"values of type {self._types[column].kind}"

    def hold(self, column: int, text: str) -> str | None:
        try:
            return text_of(self._bound(column, text)) or ""
        except ValueError:
            return None

    def check_updatable(self) -> None:
        super().check_updatable()
        if self.opaque.intersection(self.key):
            raise InputError(f"{self.name} has a primary key of bytes, by which rows are not updated; use -o")

    def _write(self, link: sa.Connection, changes: pl.DataFrame) -> None:
        """A constraint that is declared ON CONFLICT REPLACE deletes the row that already holds the new value.

        UPDATE OR ABORT would prevent that, but it also overrides INSERT OR REPLACE in triggers. So rows are counted.
        """
        count = sa.select(sa.func.count()).select_from(self.table)
        before = link.execute(count).scalar_one()
        super()._write(link, changes)
        if link.execute(count).scalar_one() < before:
            raise InputError(
                f"{self.name} was not updated: a repair would delete another row, as a unique constraint failed "
                "or by a trigger; leave that column out, or use -o"
            )
