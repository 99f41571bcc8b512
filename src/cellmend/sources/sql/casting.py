"""A table whose database casts each cell to text, and each new text to its column's type."""

from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from cellmend.sources.sql.database import Database
from cellmend.sources.typed import decimal


class CastTable(Database):
    def _reading(self, column: int) -> sa.ColumnElement[Any]:
        return sa.cast(self.table.c[column], sa.Text)

    def _is_opaque(self, column: int) -> bool:
        """Whether SQLAlchemy cannot name its type in a cast. It calls PostgreSQL's `name` and `"char"` plain String."""
        return type(self.columns[column]["type"]) in (sa.types.NullType, sa.String)

    @cached_property
    def _answers(self) -> dict[tuple[int, str], str | None]:
        return {}

    def hold(self, column: int, text: str) -> str | None:
        kind = self.columns[column]["type"]
        if column in self.opaque:
            return None
        if not text:
            with suppress(ValueError):
                return self._bound(column, text) or ""
            return None
        if type(kind) in (sa.TEXT, sa.VARCHAR):
            return text if "\0" not in text and len(text) <= (getattr(kind, "length", None) or len(text)) else None
        if (column, text) not in self._answers:
            held = self._cast(column, text)
            self._answers[column, text] = held if held is not None and self._is_exact(column, text, held) else None
        return self._answers[column, text]

    def _cast(self, column: int, text: str) -> str | None:
        """What the database makes of `text` in this column's type, or None if it refuses."""
        query = sa.select(sa.cast(sa.cast(sa.literal(text, sa.Text), self.columns[column]["type"]), sa.Text))
        refusals = suppress(sa.exc.DataError, sa.exc.IntegrityError, sa.exc.ProgrammingError, ValueError)
        with self.connection.faults("cannot be read"), self.connection.connect() as link, refusals:
            return link.execute(query).scalar_one()
        return None

    def _is_exact(self, column: int, text: str, held: str) -> bool:
        """Whether the cast cut, rounded and guessed nothing."""
        if held in (text, f"{text} 00:00:00"):
            return True
        if isinstance(self.columns[column]["type"], sa.Integer | sa.Numeric | sa.Float):
            with suppress(ValueError):
                return decimal(text) == Decimal(held)
        return False
