"""What `--update` guards against: other tables, other writers and triggers."""

import random

import pytest

import cellmend
from cellmend.errors import InputError
from tests.orders import read_csv, write_csv
from tests.sources.sql.databases import QUOTED, TABLE, WITH_TRIGGERS, depots, on


def add_shops(database):
    action = "" if database.dialect == "duckdb" else "on update set null"  # DuckDB has no such action.
    database.run(
        f"create table shops (town varchar(9), foreign key (town) references towns (name) {action})",
        "insert into shops select name from towns",
    )


@pytest.fixture
def towns(database):
    database.run(
        "create table towns (id int primary key, name varchar(9) unique, county varchar(9))",
        "insert into towns values (1, 'Hul', 'Yorks')",
    )
    return database


def test_a_column_that_a_foreign_key_refers_to_is_never_changed(towns, tmp_path):
    add_shops(towns)
    result = towns.correct("towns", {0: {"name": "Hull", "county": "Yorkshire"}})
    result.update(tmp_path / "findings.csv")
    assert "a foreign key refers to this column" in result.findings["reason"][0]
    assert towns.run("select name, county, town from towns, shops") == [["Hul", "Yorkshire", "Hul"]]


def test_a_foreign_key_that_was_added_later_stops_an_update(towns, tmp_path):
    result = towns.correct("towns", {0: {"name": "Hull"}})
    add_shops(towns)
    with pytest.raises(InputError, match="foreign key"):
        result.update(tmp_path / "findings.csv")
    assert towns.run("select name, town from towns, shops") == [["Hul", "Hul"]]


def test_a_foreign_key_that_was_added_later_stops_an_undo(towns, tmp_path):
    towns.correct("towns", {0: {"name": "Hull"}}).update(tmp_path / "findings.csv")
    add_shops(towns)
    with pytest.raises(InputError, match="foreign key"):
        cellmend.undo(towns.url, tmp_path / "findings.csv", update=True, table="towns")
    assert towns.run("select name, town from towns, shops") == [["Hull", "Hull"]]


@pytest.mark.parametrize("code", ["'D14'", "'d93'", "'D93 '", "null"])
def test_a_change_to_any_cell_of_the_row_stops_the_whole_update(database, tmp_path, code):
    result = database.clean()
    database.run(f'update TABLE set depot_code = {code} where "order" = 184')
    with pytest.raises(InputError, match=r"184.*'depot_code' no longer holds 'D93'"):
        result.update(tmp_path / "findings.csv")
    assert database.depots() == depots(True)


def test_a_change_to_another_row_does_not(database, tmp_path):
    result = database.clean()
    database.run("update TABLE set status = 'lost' where \"order\" = 183")
    result.update(tmp_path / "findings.csv")
    assert database.depots() == depots(False)


def test_a_row_that_was_deleted_stops_the_whole_update(database, tmp_path):
    result = database.clean()
    database.run('delete from TABLE where "order" = 184')
    with pytest.raises(InputError, match=r"184.*gone"):
        result.update(tmp_path / "findings.csv")
    assert database.depots()[:151] == depots(True)[:151]


@on("sqlite", "postgres", "mysql")
def test_a_lock_is_not_waited_on_for_ever(database, cli, monkeypatch):
    monkeypatch.setattr("cellmend.sources.sql.database.LOCK_WAIT", 1)
    with database.cursor() as other:
        other.execute(f"update {QUOTED} set status = 'lost' where \"order\" = 184")
        outcome = cli("clean", database.url, "--table", TABLE, "--update")
    assert outcome.refused("was not updated") and "lock" in outcome.err.lower()
    assert database.depots() == depots(True)


def test_a_broken_constraint_takes_back_the_rows_before_it(towns, tmp_path):
    towns.run("insert into towns values (2, 'Yrok', 'Yorks'), (3, 'York', 'Yorks')")
    with pytest.raises(InputError, match="rolled back"):
        towns.correct("towns", {0: {"name": "Hull"}, 1: {"name": "York"}}).update(tmp_path / "findings.csv")
    assert towns.run("select name from towns order by id") == [["Hul"], ["Yrok"], ["York"]]


def test_the_cells_of_a_row_change_together(database, tmp_path):
    database.run(
        "create table stays (id int primary key, came int, went int, check (came < went))",
        "insert into stays values (1, 1, 2)",
    )
    database.correct("stays", {0: {"came": "10", "went": "20"}}).update(tmp_path / "findings.csv")
    assert database.run("select came, went from stays") == [[10, 20]]


@pytest.mark.parametrize("key", ["id", "id, part"])
def test_many_rows_are_updated_and_undone_across_statements_and_batches(database, tmp_path, monkeypatch, key):
    monkeypatch.setattr("cellmend.sources.sql.database.FETCHED_CELLS", 3 * 400)
    rng = random.Random(0)
    rows = [(2**62 + row, rng.choice("aé%"), rng.choice(["Hul", "York"])) for row in range(900)]
    database.run(
        f"create table visits (id bigint, part varchar(1), town varchar(9), primary key ({key}))",
        f"insert into visits values {', '.join(map(str, rows))}",
    )
    labels = {row: {"town": "Hull"} for row in rng.sample(range(900), 700)}
    database.correct("visits", labels).update(tmp_path / "findings.csv")
    expected = [["Hull" if row in labels else town] for row, (*_, town) in enumerate(rows)]
    assert database.run("select town from visits order by id") == expected
    cellmend.undo(database.url, tmp_path / "findings.csv", update=True, table="visits")
    assert database.run("select * from visits order by id") == list(map(list, rows))


@on(*WITH_TRIGGERS)
class TestWithATrigger:
    def test_the_findings_hold_what_it_stored_and_undo_works(self, towns, tmp_path):
        towns.add_trigger_that_sets("towns", "county", "replace(new.county, 'shire', 'sh.')")
        towns.correct("towns", {0: {"name": "Hull", "county": "Yorkshire"}}).update(tmp_path / "findings.csv")
        assert "Yorksh." in read_csv(tmp_path / "findings.csv")[2]
        assert cellmend.undo(towns.url, tmp_path / "findings.csv", update=True, table="towns") == 2
        assert towns.run("select * from towns") == [[1, "Hul", "Yorks"]]

    def test_undo_says_if_it_rewrites_the_old_value_too(self, towns, cli, tmp_path):
        towns.add_trigger_that_sets("towns", "name", "upper(new.name)")
        towns.correct("towns", {0: {"name": "Hull"}}).update(tmp_path / "findings.csv")
        outcome = cli("undo", towns.url, "findings.csv", "--table", "towns", "--update")
        assert (
            outcome.status == 0 and "1 cell could not be restored" in outcome.err and "'HUL' for 'Hul'" in outcome.err
        )
        assert towns.run("select name from towns") == [["HUL"]]

    def test_apply_makes_no_change_that_its_findings_could_not_undo(self, towns, cli, tmp_path):
        towns.add_trigger_that_sets("towns", "name", "upper(new.name)")
        write_csv(tmp_path / "edits.csv", [["row", "column", "value", "suggestion"], [0, "name", "Hul", "Hull"]])
        assert cli("apply", towns.url, "edits.csv", "--table", "towns", "--update").refused("'HULL' for 'Hull'")
        assert towns.run("select name from towns") == [["Hul"]]

    def test_a_repair_that_it_discards_is_not_reported_as_made(self, towns, tmp_path):
        towns.add_trigger_that_sets("towns", "name", "old.name")
        with pytest.raises(InputError, match="keeps 'Hul'"):
            towns.correct("towns", {0: {"name": "Hull", "county": "Yorkshire"}}).update(tmp_path / "findings.csv")
        assert towns.run("select county from towns") == [["Yorks"]]
