"""Database tables, through SQLAlchemy."""

from cellmend.sources.inputs import InputFile
from cellmend.sources.sql.casting import CastTable
from cellmend.sources.sql.connection import Connection
from cellmend.sources.sql.database import Database
from cellmend.sources.sql.duckdb import DuckDbTable
from cellmend.sources.sql.mysql import MySqlTable
from cellmend.sources.sql.postgresql import PostgresTable
from cellmend.sources.sql.sqlite import SqliteTable

# The dialects that are tested. Any other is read, and never updated.
TABLES: dict[str, type[Database]] = {
    "duckdb": DuckDbTable,
    "mariadb": MySqlTable,
    "mysql": MySqlTable,
    "postgresql": PostgresTable,
    "sqlite": SqliteTable,
}


def open_database(location: str | InputFile, table: str | None) -> Database:
    """A table in the database at a URL, or in a SQLite or DuckDB file."""
    connection = Connection(location)
    return TABLES.get(connection.dialect, CastTable)(connection, table)
