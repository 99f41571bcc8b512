"""A database table, read once in the order of its key."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl
import sqlalchemy as sa

from cellmend.errors import InputError, shown
from cellmend.sources.source import Batch, Source, traces
from cellmend.sources.sql.catalog import find_table
from cellmend.sources.sql.connection import Connection
from cellmend.table.spill import Spill

# Fewer than for files, as each value passes through a Python object.
FETCHED_CELLS = 1_000_000
# Seconds to wait for another client's lock. Longer outlasts more transactions, and holds our own locks meanwhile.
LOCK_WAIT = 10
NESTED = (sa.JSON, sa.ARRAY, sa.LargeBinary)


class Database(Source):
    """What all databases share. They differ in how a cell becomes text, and text a cell."""

    def __init__(self, connection: Connection, table: str | None) -> None:
        self.connection, self.file = connection, connection.file
        self.name, self._title = (f"{name} table {shown(table)}" for name in (connection.name, connection.title))
        with connection.faults("cannot be read"), self._transaction() as link:
            self.table, self.columns, key = find_table(link, connection.name, table)
            self.names = tuple(column["name"] for column in self.columns)
            self.key = [self.names.index(name) for name in key]
            self._inspect(link)
            self._read(link)
        nested = {at for at, column in enumerate(self.columns) if isinstance(column["type"], NESTED)}
        self.opaque = frozenset(nested | set(filter(self._is_opaque, range(len(self.names)))))

    @contextmanager
    def _transaction(self, *, writing: bool = False) -> Iterator[sa.Connection]:
        with self.connection.connect(writing=writing) as link, link.begin():
            for statement in self._opening(LOCK_WAIT, writing):
                link.exec_driver_sql(statement)
            yield link

    def _opening(self, wait: int, writing: bool) -> Sequence[str]:
        """The first statements of a transaction, after which it waits no more than `wait` seconds for a lock."""
        return ()

    def _inspect(self, link: sa.Connection) -> None:
        """Look up what SQLAlchemy does not tell of the table."""

    @abstractmethod
    def _reading(self, column: int) -> sa.ColumnElement[Any]:
        """What is selected for a column."""

    def _texts(self, column: int, values: Sequence[Any]) -> Sequence[str | None]:
        """The text of values that were selected."""
        return values

    def _keep(self, column: int, values: Sequence[Any]) -> None:
        """Remember what the text does not say of the next values that were read."""

    @abstractmethod
    def _is_opaque(self, column: int) -> bool: ...

    def _kind(self, row: int, column: int) -> str:
        """The kind of value that was selected for a cell."""
        return "text"

    def _bound(self, column: int, text: str) -> Any:
        """What is sent for new text. Raises ValueError if the column cannot hold it."""
        if text or (isinstance(self.columns[column]["type"], sa.String) and not self.columns[column]["nullable"]):
            return text
        if not self.columns[column]["nullable"]:
            raise ValueError("this column has no blank")
        return None

    def _select(self) -> sa.Select[Any]:
        return sa.select(*(self._reading(at).label(None) for at in range(len(self.names)))).select_from(self.table)

    def _read(self, link: sa.Connection) -> None:
        """Copy the table, so that every pass sees one state of it."""
        self._copy, keys = Spill(), [Batch.of([[]] * len(self.key)).cells]
        query = self._select().order_by(*(self.table.c[at] for at in self.key))
        result = link.execute(query.execution_options(yield_per=FETCHED_CELLS // max(len(self.names), 1)))
        for rows in result.partitions():
            texts = []
            for at, values in enumerate(zip(*rows, strict=True)):
                self._keep(at, values)
                texts.append(self._texts(at, values))
            cells = Batch.of(texts).cells
            self._copy.put(cells)
            keys.append(Batch.of([cells.to_series(at) for at in self.key]).cells)
        self._keys = pl.concat(keys)

    def batches(self) -> Iterator[Batch]:
        return map(Batch, self._copy)

    @property
    def title(self) -> str:
        return self._title

    def _locked_columns(self) -> dict[int, str]:
        computed = {
            at: "the database computes this column"
            for at, column in enumerate(self.columns)
            if column.get("computed") or (column.get("identity") and column["identity"]["always"])
        }
        return computed | dict.fromkeys(self.key, "the column is part of the primary key")

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        return list(map(self._locked_columns().get, cells["column"].to_list()))

    def holds(self, column: int) -> str:
        return f"values of type {self.columns[column]['type']}"

    def _place(self, key: Sequence[str | None]) -> str:
        return "key " + json.dumps(key, ensure_ascii=False)

    def trace(self, cells: pl.DataFrame) -> pl.DataFrame:
        if not self.key:
            return super().trace(cells)
        places = list(map(self._place, self._keys[cells["row"]].rows()))
        return traces(places, [self._kind(*cell) for cell in cells.select("row", "column").rows()])

    def find_again(self, changes: pl.DataFrame) -> pl.Series:
        """By key, as rows may have come and gone."""
        wanted = {place for place in changes["place"].drop_nulls().to_list() if place.startswith("key ")}
        found = {place: row for row, key in enumerate(self._keys.iter_rows()) if (place := self._place(key)) in wanted}
        if gone := wanted - found.keys():
            raise InputError(f"{self.name} no longer has the row with {min(gone)}; delete its line from the findings")
        return pl.Series(
            [found.get(place, row) for row, place in changes.select("row", "place").rows()], dtype=pl.Int64
        )

    def check_updatable(self) -> None:
        raise InputError(
            f"{self.name} is not updated in place, as that is untested on {self.connection.dialect}; use -o"
        )
