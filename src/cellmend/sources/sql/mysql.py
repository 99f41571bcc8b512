"""A MySQL or MariaDB table."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import polars as pl
import sqlalchemy as sa

from cellmend.errors import InputError
from cellmend.sources.sql.mysql_types import TEXTS, MySqlType
from cellmend.sources.sql.updating import UpdatableTable

THIS_TABLE = "table_schema = coalesce(:schema, database()) and table_name = :name"
COLUMNS = f"""
    select column_name, data_type, column_type, character_set_name, character_maximum_length, character_octet_length,
        numeric_precision, numeric_scale, datetime_precision
    from information_schema.columns where {THIS_TABLE}"""
ENGINE_WITHOUT_TRANSACTIONS = f"""
    select engine from information_schema.tables join information_schema.engines using (engine)
    where {THIS_TABLE} and not transactions <=> 'YES'"""
# MariaDB's JSON is text with this check.
CHECKS = """
    select check_clause from information_schema.check_constraints
    where constraint_schema = coalesce(:schema, database()) and table_name = :name"""
REFERENCED = """
    select referenced_column_name from information_schema.key_column_usage
    where referenced_table_schema = coalesce(:schema, database()) and referenced_table_name = :name"""
# The catalog hides the foreign keys of tables on which the user has no right, and any unique column may have one.
MAYBE_REFERENCED = f"""
    select column_name from information_schema.statistics
    where {THIS_TABLE} and non_unique = 0 and not exists (
        select 1 from information_schema.user_privileges
        where privilege_type = 'UPDATE' and replace(grantee, '''', '') = current_user()
    )"""


def _set_mode(modes: str) -> str:
    """Drop the modes that change values, such as EMPTY_STRING_IS_NULL. SQLAlchemy has already noted ANSI_QUOTES."""
    return f"set sql_mode = concat('{modes}', if(find_in_set('ANSI_QUOTES', @@sql_mode), ',ANSI_QUOTES', ''))"


class MySqlTable(UpdatableTable):
    def _opening(self, wait: int, writing: bool) -> Sequence[str]:
        return (
            f"set lock_wait_timeout = {wait}, innodb_lock_wait_timeout = {wait}",
            _set_mode("STRICT_ALL_TABLES"),
            "start transaction",  # Even if the URL turns autocommit on.
        )

    def _ask(self, link: sa.Connection, query: str) -> sa.Result[Any]:
        return link.execute(sa.text(query), {"schema": self.table.schema, "name": self.table.name})

    def _inspect(self, link: sa.Connection) -> None:
        super()._inspect(link)
        lines: dict[str, Sequence[Any]] = {line[0]: line[1:] for line in self._ask(link, COLUMNS)}
        if altered := set(self.names) - lines.keys():
            raise InputError(f"{self.name} no longer has the column {min(altered)!r}; run again")
        self._types = []
        for column in self.columns:
            members = getattr(column["type"], "enums", None) or getattr(column["type"], "values", ())
            self._types.append(MySqlType(tuple(members), *lines[column["name"]]))
        self._checks = set(self._ask(link, CHECKS).scalars()) if getattr(link.dialect, "is_mariadb", False) else set()
        self._bare_engine = self._ask(link, ENGINE_WITHOUT_TRANSACTIONS).scalar()
        self._unique = set(self._ask(link, MAYBE_REFERENCED).scalars())

    def _find_referenced(self, link: sa.Connection) -> Iterable[str]:
        found = {name.lower() for name in self._ask(link, REFERENCED).scalars()}
        return [name for name in self.names if name.lower() in found]

    def _locked_columns(self) -> dict[int, str]:
        why = "a foreign key that this user cannot see may refer to this unique column"
        return {at: why for at, name in enumerate(self.names) if name in self._unique} | super()._locked_columns()

    def _reading(self, column: int) -> sa.ColumnElement[Any]:
        cell, kind = self.table.c[column], self._types[column]
        if kind.binary or kind.name in TEXTS:
            return cell
        if kind.floating:
            return cell.op("+")(sa.literal_column("0e0"))
        return sa.cast(cell.op("+")(sa.literal_column("0")) if kind.name == "bit" else cell, sa.Text)

    def _texts(self, column: int, values: Sequence[Any]) -> Sequence[str | None]:
        kind = self._types[column]
        if not (kind.binary or kind.floating):
            return values
        text = bytes.hex if kind.binary else kind.float_text
        return [None if value is None else text(value) for value in values]

    def _is_opaque(self, column: int) -> bool:
        is_json = any(f"json_valid({quote}{self.names[column]}{quote})" in self._checks for quote in '`"')
        return is_json or not self._types[column].known

    def _native(self, column: int, text: str, kind: str) -> Any:
        return self._types[column].value(text)

    def _bound(self, column: int, text: str) -> Any:
        kind = self._types[column]
        if text:
            return kind.value(text)
        if (blank := super()._bound(column, text)) is not None and kind.name == "enum":
            return kind.hold(blank)
        return blank

    def hold(self, column: int, text: str) -> str | None:
        if column not in self.opaque:
            with suppress(ValueError):
                held = self._types[column].hold(text) if text else self._bound(column, text) or ""
                return held if self._is_encodable(self._types[column], held) else None
        return None

    def _is_encodable(self, kind: MySqlType, text: str) -> bool:
        """Whether the column's character set has all the letters, and its size in bytes admits them."""
        if kind.name not in TEXTS:
            return True
        if kind.charset == "utf8mb4":
            return len(text.encode()) <= (kind.size or 0)
        converted = f"convert(:text using {kind.charset})"
        with self.connection.faults("cannot be read"), self.connection.connect() as link:
            stored, size = link.execute(sa.text(f"select {converted}, length({converted})"), {"text": text}).one()
        return bool(stored == text and size <= kind.size)

    def check_updatable(self) -> None:
        if self._bare_engine:
            raise InputError(
                f"{self.name} uses {self._bare_engine}, which has no transactions, so a failed update could not be "
                "taken back; convert it to InnoDB, or use -o"
            )
        super().check_updatable()

    def _write(self, link: sa.Connection, changes: pl.DataFrame) -> None:
        # What was there before may be what strict mode refuses, such as 31 February.
        if "raw" in changes.columns and not changes["raw"].has_nulls():
            link.exec_driver_sql(_set_mode("ALLOW_INVALID_DATES"))
        super()._write(link, changes)
