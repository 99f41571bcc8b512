"""A PostgreSQL table."""

from collections.abc import Iterable, Sequence

import polars as pl
import sqlalchemy as sa

from cellmend.errors import InputError
from cellmend.sources.sql.casting import CastTable
from cellmend.sources.sql.updating import UpdatableTable

RELATION = "cast(concat_ws('.', quote_ident(cast(:schema as text)), quote_ident(cast(:name as text))) as regclass)"
# An update reaches a table's partitions and the tables that inherit from it, and so the foreign keys to those.
REFERENCED = f"""
    with recursive family (id) as (
        select cast({RELATION} as oid)
        union select inhrelid from pg_catalog.pg_inherits join family on inhparent = id
    )
    select attname from pg_catalog.pg_constraint
    join pg_catalog.pg_attribute on attrelid = confrelid and attnum = any(confkey)
    where contype = 'f' and confrelid in (select id from family)"""


class PostgresTable(UpdatableTable, CastTable):
    def _opening(self, wait: int, writing: bool) -> Sequence[str]:
        return (
            # A limit that the user or the server has set is kept.
            f"select set_config('lock_timeout', '{wait}s', true) where current_setting('lock_timeout') = '0'",
            "set local extra_float_digits = 3",  # A server may be set to round what it shows.
        )

    def _ask(self, link: sa.Connection, query: str) -> sa.ScalarResult[str]:
        return link.scalars(sa.text(query), {"schema": self.table.schema, "name": self.table.name})

    def _find_referenced(self, link: sa.Connection) -> Iterable[str]:
        return self._ask(link, REFERENCED)

    def _missing(self, link: sa.Connection, row: int) -> InputError:
        """A row that can be seen but not locked fails the table's policy for updates."""
        if link.execute(self._select().where(self._among([row]))).first() and (
            self._ask(link, f"select row_security_active({RELATION})").one()
        ):
            return self._refusal(
                row, "row security lets this user read the row but not change it", "ask for the right, or use -o"
            )
        return super()._missing(link, row)

    def _write(self, link: sa.Connection, changes: pl.DataFrame) -> None:
        super()._write(link, changes)
        link.exec_driver_sql("set constraints all immediate")  # Deferred triggers run before the rows are read back.
