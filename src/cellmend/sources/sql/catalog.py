"""Find a table in a database's catalog."""

import warnings
from contextlib import suppress
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import ReflectedColumn

from cellmend.errors import InputError, nearest, shown


class TableDefinition(NamedTuple):
    table: sa.TableClause  # For statements. Every name in it is quoted, and no value is converted.
    columns: list[ReflectedColumn]
    key: list[str]


def find_table(link: sa.Connection, database: str, name: str | None) -> TableDefinition:
    """The table or view called `name` or `schema.name`. `database` is for messages."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sa.exc.SAWarning)  # About types that it does not know.
        inspector = sa.inspect(link)
        known = _names(inspector)
        if name is None:
            raise InputError(f"{database}: name the table with --table; {nearest('', known)}")
        schema, _, table = ("", "", name) if name in known else name.rpartition(".")
        if name not in known and not (schema in inspector.get_schema_names() and inspector.has_table(table, schema)):
            raise InputError(f"{database} has no table {shown(name)}; {nearest(name, known)}")
        columns = inspector.get_columns(table, schema or None)
        key = inspector.get_pk_constraint(table, schema or None)["constrained_columns"]
    quoted: list[sa.ColumnClause[Any]] = [sa.column(sa.quoted_name(column["name"], True)) for column in columns]
    within = sa.quoted_name(schema, True) if schema else None
    return TableDefinition(sa.table(sa.quoted_name(table, True), *quoted, schema=within), columns, key)


def _names(inspector: sa.Inspector) -> list[str]:
    names = [*inspector.get_table_names(), *inspector.get_view_names()]
    with suppress(NotImplementedError):
        names += inspector.get_materialized_view_names()
    if hasattr(inspector, "get_foreign_table_names"):  # PostgreSQL's alone.
        names += inspector.get_foreign_table_names()
    return names
