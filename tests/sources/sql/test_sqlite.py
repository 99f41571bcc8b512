import pytest

import cellmend
from cellmend.errors import InputError
from tests.sources.sql.databases import TABLE, depots, on

pytestmark = on("sqlite")


@pytest.mark.parametrize("constraint", ["unique", "unique on conflict replace", "references towns"])
def test_a_broken_constraint_stops_the_update_and_deletes_no_row(database, tmp_path, constraint):
    database.run("create table towns (name text primary key)")
    database.run(f"create table shops (id integer primary key, town text {constraint})")
    database.run("insert into shops values (1, 'Hul'), (2, 'Hull')")
    with pytest.raises(InputError, match="constraint failed"):
        cellmend.clean(database.url, {0: {"town": "Hull"}}, table="shops").update(tmp_path / "findings.csv")
    assert database.run("select town from shops order by id") == [["Hul"], ["Hull"]]


def test_text_that_the_columns_affinity_would_make_a_number_is_not_applied(database):
    assert database.clean({0: {"50% :off": "0033"}}, only="order").findings["applied"].to_list() == [False]


def test_a_trigger_may_insert_or_replace(database, tmp_path):
    database.run(
        "create table latest (name text primary key, depot text)",
        "create trigger log after update on TABLE begin insert or replace into latest values ('x', new.depot); end",
    )
    database.clean().update(tmp_path / "findings.csv")
    assert database.depots() == depots(False) and len(database.run("select * from latest")) == 1


def test_a_foreign_key_is_found_whatever_the_case_of_its_names(database):
    database.run(
        "create table Towns (id integer primary key, Name text unique)",
        "create table shops (town references TOWNS (NAME))",
        "insert into towns values (1, 'Hul')",
    )
    assert database.correct("Towns", {0: {"Name": "Hull"}}).findings["applied"].to_list() == [False]


@pytest.mark.parametrize(
    ("key", "keys", "why"),
    [
        ("id text primary key", ["null", "null"], "null or repeated"),
        ("id primary key", ["1", "'1'"], "null or repeated"),
        ("id text collate nocase, primary key (id collate binary)", ["'a'", "'A'"], "other rows"),
    ],
)
def test_a_key_that_does_not_single_out_a_row_stops_the_update(database, tmp_path, key, keys, why):
    database.run(f"create table shops (town, {key})", "insert into shops values ('Hul', {}), ('Hul', {})".format(*keys))
    with pytest.raises(InputError, match=why):
        database.correct("shops", {0: {"town": "Hull"}}).update(tmp_path / "findings.csv")
    assert database.run("select town from shops") == [["Hul"], ["Hul"]]


def test_a_reader_that_keeps_the_commit_waiting_stops_the_update(database, cli, monkeypatch):
    monkeypatch.setattr("cellmend.sources.sql.database.LOCK_WAIT", 0)
    with database.cursor() as other:
        other.execute("begin")
        other.execute("select * from sqlite_master").fetchall()
        assert cli("clean", database.url, "--table", TABLE, "--update").refused("locked", "rolled back")
    assert database.depots() == depots(True)
