import pytest

import cellmend
from cellmend.errors import InputError
from tests.sources.sql.databases import QUOTED, TABLE, Client, depots, on

pytestmark = on("postgres")


def test_a_type_that_sqlalchemy_does_not_know_passes_through(database):
    database.run("alter table TABLE add spot point default '(1,2)'")
    result = database.clean({0: {"spot": "(3,4)"}}, only="order")
    assert result.findings.is_empty() and result.table["spot"][0] == "(1,2)"


def test_a_materialised_view_is_read(database):
    database.run("create materialized view summary as select 'Hull' as town")
    assert cellmend.clean(database.url, table="summary").table.rows() == [("Hull",)]


def test_a_database_without_an_encoding_is_read_as_utf8(database):
    with database.cursor() as cursor:
        cursor.connection.autocommit = True
        cursor.execute("create database legacy encoding 'SQL_ASCII' template template0")
    url = database.url.replace("/postgres?", "/legacy?")
    Client("postgres", f"{url}&client_encoding=utf8").run("create table towns as select 'Köln' as town")
    assert cellmend.clean(url, table="towns").table.rows() == [("Köln",)]


def test_a_connection_lost_part_way_changes_nothing(database, cli):
    database.run(
        "create or replace function hang_up() returns trigger language plpgsql as"
        " $$ begin perform pg_terminate_backend(pg_backend_pid()); return new; end $$"
    )
    database.run(
        'create trigger t before update on TABLE for each row when (old."order" = 184) execute function hang_up()'
    )
    assert cli("clean", database.url, "--table", TABLE, "--update").refused("was not updated")
    assert database.depots() == depots(True)


@pytest.mark.parametrize("name", ["towns", "public.towns"])
def test_a_foreign_table_is_read(database, name):
    database.run(
        "create extension file_fdw",
        "create server files foreign data wrapper file_fdw",
        "create foreign table towns (town text) server files options (program 'echo Hull')",
    )
    assert cellmend.clean(database.url, table=name).table.rows() == [("Hull",)]


def test_row_security_is_named_when_it_stops_an_update(database, cli):
    database.run(
        "create role intern login password 'tr0ub4dor'",
        "grant usage on schema public to intern",
        "grant select, update on TABLE to intern",
        "alter table TABLE enable row level security",
        "create policy seen on TABLE for select using (true)",
        'create policy changed on TABLE for update using ("order" < 100)',
    )
    outcome = cli("clean", database.url.replace("clerk", "intern"), "--table", TABLE, "--update")
    assert outcome.refused("123", "row security") and database.depots() == depots(True)


def test_reading_does_not_wait_for_ever_on_a_locked_table(database, monkeypatch):
    monkeypatch.setattr("cellmend.sources.sql.database.LOCK_WAIT", 1)
    with database.cursor() as other, pytest.raises(InputError, match=r"cannot be read.*lock timeout"):
        other.execute(f"lock table {QUOTED}")
        database.clean()


def test_a_foreign_key_to_a_partition_locks_the_column_of_the_whole_table(database):
    database.run(
        "create table towns (id int primary key, name text) partition by range (id)",
        "create table early partition of towns (name unique) default",
        "create table shops (town text references early (name) on update set null)",
        "insert into towns values (1, 'Hul')",
    )
    assert database.correct("towns", {0: {"name": "Hull"}}).findings["applied"].to_list() == [False]


def test_a_repair_that_reaches_a_referenced_column_through_a_trigger_is_taken_back(database, tmp_path):
    database.run(
        "create table towns (id int primary key, name text, code text unique)",
        "create table shops (town text references towns (code) on update set null)",
        "insert into towns values (1, 'Hul', 'HUL')",
        "insert into shops values ('HUL')",
    )
    database.add_trigger_that_sets("towns", "code", "upper(new.name)")
    with pytest.raises(InputError, match="also changes 'code'"):
        database.correct("towns", {0: {"name": "Hull"}}).update(tmp_path / "findings.csv")
    assert database.run("select * from shops") == [["HUL"]]
