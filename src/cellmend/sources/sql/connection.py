"""The way into a database. No message that comes from here holds the password."""

import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects import registry

from cellmend.errors import InputError, first_line, hide_passwords, needs_extra
from cellmend.sources.inputs import InputFile
from cellmend.sources.urls import MALFORMED

POSTGRESQL, MYSQL, DUCKDB = "postgresql+psycopg", "mysql+pymysql", "duckdb+cellmend"
IN_FILES = ("sqlite", "duckdb")
# Unless the URL says otherwise. libpq would wait for ever, and psycopg gives bytes from a database in SQL_ASCII.
POSTGRESQL_DEFAULTS = {"connect_timeout": "20", "client_encoding": "utf8"}
SECOND_AT = re.compile(r"[^/]*//[^:/]*:[^@]*@(?:[^?]*|[^=]*)@")  # After the password, and not in a query's value.
SECRET_KEY = re.compile(r"pass|pwd|secret|token", re.IGNORECASE)
DUCKDB_MARK = b"DUCK"  # It follows a checksum of 8 bytes.

registry.register(DUCKDB.replace("+", "."), "cellmend.sources.sql.duckdb_dialect", "DuckDbDialect")


class Connection:
    def __init__(self, location: str | InputFile) -> None:
        url = _file_url(location) if isinstance(location, InputFile) else _with_driver(_parse(location))
        self.dialect = url.get_backend_name()
        # A missing file would be created by connecting.
        on_disk = self.dialect == "duckdb" or (self.dialect == "sqlite" and url.database and "uri" not in url.query)
        self.file = location if isinstance(location, InputFile) else InputFile(url.database or "") if on_disk else None
        self.name = self.file.name if self.file else url.set(query={}).render_as_string(hide_password=True)
        self.title = Path(url.database or "database").name
        self._secrets = [url.password]
        for key, values in url.normalized_query.items():
            self._secrets += values if SECRET_KEY.search(key) else ()
        if url.drivername == MYSQL and not url.database:
            raise InputError(f"{self.name} names no database; end the URL with /NAME")
        self._reader = self._engine(url)
        # DuckDB admits many readers or one writer, and a connection is one or the other from the start.
        self._writer = self._engine(url, read_only=False) if self.dialect == "duckdb" else self._reader

    def _engine(self, url: sa.URL, **arguments: object) -> sa.Engine:
        if url.drivername == MYSQL and url.password:
            arguments["password"] = url.password.encode()  # PyMySQL would encode it as Latin-1.
        with self.faults("cannot be opened"), needs_extra("sql", f"a {self.dialect} database"):
            try:
                engine = sa.create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=arguments)
                weakref.finalize(self, engine.dispose)
                if self.dialect not in IN_FILES:
                    engine.connect().close()
            except sa.exc.NoSuchModuleError:
                raise InputError(
                    f"{url.drivername}:// is not the address of a database; download a file before cleaning it"
                ) from None
            except (TypeError, ValueError) as error:  # How drivers refuse an option.
                raise self._fault("cannot be opened", error, "; check the options in the URL") from None
        return engine

    def connect(self, *, writing: bool = False) -> sa.Connection:
        return (self._writer if writing else self._reader).connect()

    @contextmanager
    def faults(self, what: str, outcome: str = "") -> Iterator[None]:
        try:
            yield
        except sa.exc.SQLAlchemyError as error:
            raise self._fault(what, getattr(error, "orig", None) or error, outcome) from None

    def _fault(self, what: str, error: BaseException, outcome: str) -> InputError:
        match error.args:
            case (int(), str(text)):  # MySQL's code and message.
                cause = first_line(Exception(text))
            case _:
                cause = first_line(error)
        for secret in filter(None, self._secrets):
            cause = cause.replace(secret, "***")
        return InputError(f"{self.name} {what}: {cause}{outcome}")


def _file_url(file: InputFile) -> sa.URL:
    """By content, as both kinds of file are often named .db."""
    with file.open() as stream:
        is_duckdb = stream.read(12)[8:] == DUCKDB_MARK
    return sa.URL.create(DUCKDB if is_duckdb else "sqlite", database=str(file.path))


def _parse(typed: str) -> sa.URL:
    try:
        url = sa.make_url(typed)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or (url.get_backend_name() not in IN_FILES and _misplaces_password(url, typed)):
        raise InputError(MALFORMED)
    return url


def _misplaces_password(url: sa.URL, typed: str) -> bool:
    """Whether a slip left some of the password in the user's, host's or database's name, which messages show."""
    names = (url.username or "", url.host or "", url.database or "")
    return bool(SECOND_AT.match(typed)) or any(hide_passwords(name) != name for name in names)


def _with_driver(url: sa.URL) -> sa.URL:
    """The URL with the driver that the `sql` extra installs, unless it names another."""
    if url.drivername in ("postgres", "postgresql", POSTGRESQL):
        return url.set(drivername=POSTGRESQL, query={**POSTGRESQL_DEFAULTS, **url.query})
    if url.drivername in ("mysql", "mariadb", "mariadb+pymysql", MYSQL):
        return url.set(drivername=MYSQL, query={**url.query, "charset": "utf8mb4"})  # Any other loses letters.
    return url.set(drivername=DUCKDB) if url.get_backend_name() == "duckdb" else url
