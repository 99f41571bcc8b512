"""A table in a DuckDB file, which is open only while it is read or updated."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from cellmend.sources.sql.casting import CastTable
from cellmend.sources.sql.updating import UpdatableTable

if TYPE_CHECKING:
    import duckdb

# A foreign key cannot leave its schema, and may spell the names in another case.
REFERENCED = """
    select lower(unnest(referenced_column_names)) from duckdb_constraints()
    where database_name = current_database() and schema_name = coalesce(:schema, current_schema())
    and lower(referenced_table) = lower(:name)"""


class DuckDbTable(UpdatableTable, CastTable):
    def _find_referenced(self, link: sa.Connection) -> Iterable[str]:
        found = set(link.scalars(sa.text(REFERENCED), {"schema": self.table.schema, "name": self.table.name}))
        return [name for name in self.names if name.lower() in found]

    def _is_binary(self, column: int) -> bool:
        return isinstance(self.columns[column]["type"], sa.LargeBinary)

    def _reading(self, column: int) -> sa.ColumnElement[Any]:
        return sa.func.lower(sa.func.hex(self.table.c[column])) if self._is_binary(column) else super()._reading(column)

    def _native(self, column: int, text: str, kind: str) -> Any:
        return bytes.fromhex(text) if self._is_binary(column) else text

    @cached_property
    def _scratch(self) -> "duckdb.DuckDBPyConnection":
        """An empty database in memory, in which to try casts without opening the file."""
        import duckdb

        from cellmend.sources.sql.duckdb_dialect import SETTINGS

        return duckdb.connect(config=SETTINGS)

    def _cast(self, column: int, text: str) -> str | None:
        declared = dict(self.columns[column])["declared"]
        with self._scratch.cursor() as cursor:
            [(held,)] = cursor.execute(f"select cast(try_cast(? as {declared}) as text)", [text]).fetchall()
        return None if held is None else str(held)
