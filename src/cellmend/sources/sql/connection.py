"""A database and one of its tables. No message that comes from here holds the password."""

import re
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import ReflectedColumn

from cellmend.errors import InputError, first_line, hide_passwords, nearest, needs_extra, shown
from cellmend.sources.inputs import InputFile
from cellmend.sources.urls import MALFORMED

POSTGRESQL = "postgresql+psycopg"
# Unless the URL says otherwise. libpq would wait for ever, and psycopg gives bytes from a database in SQL_ASCII.
POSTGRESQL_DEFAULTS = {"connect_timeout": "20", "client_encoding": "utf8"}
SECOND_AT = re.compile(r"[^/]*//[^:/]*:[^@]*@(?:[^?]*|[^=]*)@")  # After the password, and not in a query's value.
SECRET_KEY = re.compile(r"pass|pwd|secret|token", re.IGNORECASE)


class Connection:
    def __init__(self, location: str | InputFile) -> None:
        url = _url(location)
        self.embedded = url.get_backend_name() == "sqlite"
        # A missing SQLite file would be created by connecting.
        on_disk = self.embedded and url.database and "uri" not in url.query
        self.file = location if isinstance(location, InputFile) else InputFile(url.database or "") if on_disk else None
        self.name = self.file.name if self.file else url.set(query={}).render_as_string(hide_password=True)
        self.title = Path(url.database or "database").name
        self._secrets = [url.password]
        for key, values in url.normalized_query.items():
            self._secrets += values if SECRET_KEY.search(key) else ()
        with self.faults("cannot be opened"), needs_extra("sql", f"a {url.get_backend_name()} database"):
            try:
                self.engine = sa.create_engine(url, hide_parameters=True, pool_pre_ping=True)
            except sa.exc.NoSuchModuleError:
                raise InputError(
                    f"{url.drivername}:// is not the address of a database; download a file before cleaning it"
                ) from None
        if self.embedded:  # SQLite alone leaves foreign keys unchecked unless it is asked.
            sa.event.listen(self.engine, "connect", lambda link, _: link.execute("PRAGMA foreign_keys = ON"))
        weakref.finalize(self, self.engine.dispose)

    @contextmanager
    def faults(self, what: str, outcome: str = "") -> Iterator[None]:
        try:
            yield
        except sa.exc.SQLAlchemyError as error:
            cause = first_line(getattr(error, "orig", None) or error)
            for secret in filter(None, self._secrets):
                cause = cause.replace(secret, "***")
            raise InputError(f"{self.name} {what}: {cause}{outcome}") from None

    def describe(self, name: str | None) -> tuple[sa.TableClause, list[ReflectedColumn], list[str]]:
        """A table for statements, in which every name is quoted and no value is converted; its columns; its key."""
        with self.faults("cannot be read"), self.engine.connect() as link, warnings.catch_warnings():
            warnings.simplefilter("ignore", sa.exc.SAWarning)  # About types that it does not know.
            inspector = sa.inspect(link)
            known = [*inspector.get_table_names(), *inspector.get_view_names()]
            with suppress(NotImplementedError):
                known += inspector.get_materialized_view_names()
            if name is None:
                raise InputError(f"{self.name}: name the table with --table; {nearest('', known)}")
            schema, _, table = ("", "", name) if name in known else name.rpartition(".")
            if name not in known and not (
                schema in inspector.get_schema_names() and inspector.has_table(table, schema)
            ):
                raise InputError(f"{self.name} has no table {shown(name)}; {nearest(name, known)}")
            columns = inspector.get_columns(table, schema or None)
            key = inspector.get_pk_constraint(table, schema or None)["constrained_columns"]
        quoted: list[sa.ColumnClause[Any]] = [sa.column(sa.quoted_name(column["name"], True)) for column in columns]
        return sa.table(sa.quoted_name(table, True), *quoted, schema=schema or None), columns, key


def _url(location: str | InputFile) -> sa.URL:
    if isinstance(location, InputFile):
        return sa.URL.create("sqlite", database=str(location.path))
    try:
        url = sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or (url.get_backend_name() != "sqlite" and _misplaces_password(url, location)):
        raise InputError(MALFORMED)
    if url.drivername in ("postgres", "postgresql", POSTGRESQL):
        return url.set(drivername=POSTGRESQL, query={**POSTGRESQL_DEFAULTS, **url.query})
    return url


def _misplaces_password(url: sa.URL, typed: str) -> bool:
    """Whether a slip left some of the password in the user's, host's or database's name, which messages show."""
    names = (url.username or "", url.host or "", url.database or "")
    return bool(SECOND_AT.match(typed)) or any(hide_passwords(name) != name for name in names)
