"""Another client of a database, which sets tables up and looks at what became of them."""

from contextlib import closing, contextmanager

import duckdb
import pytest
import sqlalchemy as sa

import cellmend
from tests.orders import orders

TABLE = 'May "orders"; drop %s'
QUOTED = '"May ""orders""; drop %s"'
DIALECTS = ["sqlite", "postgres", "mysql", "duckdb"]
WITH_TRIGGERS = ["sqlite", "postgres", "mysql"]


def on(*dialects):
    return pytest.mark.parametrize("database", dialects, indirect=True)


def depots(typos):
    return [row[2] for row in orders(typos)]


class Client:
    def __init__(self, dialect, url):
        self.dialect, self.url = dialect, url

    @contextmanager
    def cursor(self):
        """A driver's own cursor. What was done through it is committed at the end."""
        if self.dialect == "duckdb":
            with duckdb.connect(sa.make_url(self.url).database) as link:
                yield link
            return
        with closing(sa.create_engine(self.url, poolclass=sa.NullPool).raw_connection()) as link:
            cursor = link.cursor()
            if self.dialect == "mysql":
                cursor.execute("set sql_mode = 'ANSI_QUOTES,ALLOW_INVALID_DATES'")
            yield cursor
            link.commit()

    def run(self, *statements):
        """The rows of the last statement. TABLE stands for the table of orders."""
        with self.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement.replace("TABLE", QUOTED))
            return [list(row) for row in cursor.fetchall()] if cursor.description else None

    def depots(self):
        return [depot for [depot] in self.run('select depot from TABLE order by "order"')]

    def clean(self, labels=None, **options):
        return cellmend.clean(self.url, labels, table=TABLE, **options)

    def correct(self, table, labels):
        """A result with these corrections and no others."""
        return cellmend.clean(self.url, labels, table=table, only="id")

    def add_trigger_that_sets(self, table, column, value):
        """After this, an update stores `value`, an expression of `new`, in the column."""
        match self.dialect:
            case "sqlite":
                body = f"update {table} set {column} = {value} where rowid = new.rowid"
                self.run(f"create trigger tidy after update on {table} begin {body}; end")
            case "mysql":
                self.run(f"create trigger tidy before update on {table} for each row set new.{column} = {value}")
            case "postgres":
                body = f"new.{column} = {value}; return new"
                self.run(
                    f"create function tidy() returns trigger language plpgsql as $$ begin {body}; end $$",
                    f"create trigger tidy before update on {table} for each row execute function tidy()",
                )
