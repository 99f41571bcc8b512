"""As much of a SQLAlchemy dialect for DuckDB as it takes to find, read and update a table."""

from contextlib import suppress
from typing import Any

import duckdb
import sqlalchemy as sa
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.sql.compiler import SQLCompiler

# A view in a file from someone else must not read other files, or fetch and load an extension.
SETTINGS: dict[str, Any] = {"enable_external_access": False}
IN_SCHEMA = "database_name = current_database() and schema_name = coalesce(:schema, current_schema())"
# By the first word of the name. Cells of any other type, such as lists and JSON, pass through.
TYPES: dict[str, type[sa.types.TypeEngine[Any]]] = {
    **dict.fromkeys(["DECIMAL", "FLOAT", "DOUBLE"], sa.Numeric),
    **{
        f"{sign}{size}": sa.Integer
        for sign in ("", "U")
        for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")
    },
    **{f"TIMESTAMP{unit}": sa.DateTime for unit in ("", "_S", "_MS", "_NS")},
    "DATE": sa.Date,
    "TIME": sa.Time,
    "INTERVAL": sa.Interval,
    "BOOLEAN": sa.Boolean,
    "UUID": sa.Uuid,
    "ENUM": sa.Enum,
    "VARCHAR": sa.TEXT,
    "BLOB": sa.LargeBinary,
}


class SharedCursor:
    """A cursor in its connection's transaction. DuckDB's own cursors are new connections."""

    def __init__(self, link: duckdb.DuckDBPyConnection) -> None:
        self._link = link

    def __getattr__(self, name: str) -> Any:
        return getattr(self._link, name)

    def close(self) -> None:
        pass


class DuckDbLink:
    """A connection as DB-API describes it, which may be rolled back outside a transaction."""

    def __init__(self, link: duckdb.DuckDBPyConnection) -> None:
        self._link = link
        self.begin, self.commit, self.close = link.begin, link.commit, link.close

    def cursor(self) -> SharedCursor:
        return SharedCursor(self._link)

    def rollback(self) -> None:
        with suppress(duckdb.TransactionException):
            self._link.rollback()


class DuckDbCompiler(SQLCompiler):
    def for_update_clause(self, select: Any, **_: Any) -> str:
        """Rows are never locked: a transaction sees one state of the table, and fails on a conflicting write."""
        return ""


class DuckDbDialect(DefaultDialect):
    name, driver = "duckdb", "cellmend"
    statement_compiler = DuckDbCompiler
    supports_statement_cache = True

    @classmethod
    def import_dbapi(cls) -> Any:
        return duckdb

    @classmethod
    def get_pool_class(cls, url: sa.URL) -> type[sa.Pool]:
        return sa.NullPool  # An idle connection would keep other programs out of the file.

    def create_connect_args(self, url: sa.URL) -> Any:
        return [url.database], {}

    def connect(self, *paths: Any, read_only: bool = True, **_: Any) -> Any:
        """If this process has the file open already, as in a notebook, only the same settings are admitted."""
        with suppress(duckdb.ConnectionException):
            return DuckDbLink(duckdb.connect(paths[0], read_only, SETTINGS))
        with suppress(duckdb.ConnectionException):
            return DuckDbLink(duckdb.connect(paths[0], read_only))
        return DuckDbLink(duckdb.connect(paths[0]))

    def do_begin(self, dbapi_connection: Any) -> None:
        dbapi_connection.begin()

    def get_schema_names(self, connection: sa.Connection, **_: Any) -> list[str]:
        query = "select schema_name from duckdb_schemas() where database_name = current_database()"
        return list(connection.scalars(sa.text(query)))

    def get_table_names(self, connection: sa.Connection, schema: str | None = None, **_: Any) -> list[str]:
        query = f"select table_name from duckdb_tables() where {IN_SCHEMA}"
        return list(connection.scalars(sa.text(query), {"schema": schema}))

    def get_view_names(self, connection: sa.Connection, schema: str | None = None, **_: Any) -> list[str]:
        query = f"select view_name from duckdb_views() where {IN_SCHEMA} and not internal"
        return list(connection.scalars(sa.text(query), {"schema": schema}))

    def has_table(self, connection: sa.Connection, table_name: str, schema: str | None = None, **_: Any) -> bool:
        return table_name in self.get_table_names(connection, schema) + self.get_view_names(connection, schema)

    def get_columns(self, connection: sa.Connection, table_name: str, schema: str | None = None, **_: Any) -> Any:
        """With `declared`, the type as DuckDB writes it."""
        query = f"""select column_name, data_type, is_nullable, is_generated from duckdb_columns()
            where {IN_SCHEMA} and table_name = :name order by column_index"""
        found = connection.execute(sa.text(query), {"schema": schema, "name": table_name})
        return [
            {"name": name, "type": _type(declared), "declared": declared, "nullable": nullable, "computed": computed}
            for name, declared, nullable, computed in found
        ]

    def get_pk_constraint(self, connection: sa.Connection, table_name: str, schema: str | None = None, **_: Any) -> Any:
        query = f"""select unnest(constraint_column_names) from duckdb_constraints()
            where {IN_SCHEMA} and table_name = :name and constraint_type = 'PRIMARY KEY'"""
        return {"constrained_columns": list(connection.scalars(sa.text(query), {"schema": schema, "name": table_name}))}


def _type(declared: str) -> sa.types.TypeEngine[Any]:
    first_word = declared.replace("(", " ").partition(" ")[0]
    return sa.ARRAY(sa.TEXT) if declared.endswith("]") else TYPES.get(first_word, sa.types.NullType)()
