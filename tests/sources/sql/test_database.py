"""What must hold for each database alike."""

import json

import pytest
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

import cellmend
from cellmend.errors import InputError
from tests.orders import HEADER, REPAIRS, orders, read_csv, repairs
from tests.sources.sql.databases import TABLE, depots, on


def test_by_default_it_only_reads_and_an_output_is_a_file(database, cli, tmp_path):
    assert "only read" in cli("clean", database.url, "--table", TABLE).out
    assert cli("clean", database.url, "--table", TABLE, "-o", "out.csv").status == 0
    assert [row[2::4] for row in read_csv(tmp_path / "out.csv")[1:]] == [[depot, "[1]"] for depot in depots(False)]
    assert database.depots() == depots(True)


def test_update_saves_the_findings_and_undo_finds_its_rows_by_key(database, cli):
    outcome = cli("clean", database.url, "--table", TABLE, "--update", "--json")
    assert database.depots() == depots(False)
    database.run('delete from TABLE where "order" = 33')
    assert cli("undo", database.url, json.loads(outcome.out)["findings_file"], "--table", TABLE, "--update").status == 0
    assert database.depots() == depots(True)[1:]


def test_the_findings_of_an_earlier_update_are_not_replaced(database, cli):
    command = "clean", database.url, "--table", TABLE, "--update", "--findings", "done.csv"
    assert cli(*command).status == 0
    assert cli(*command).refused("done.csv", "undo")


def test_values_are_bound_in_their_own_types(database, tmp_path):
    labels = {
        0: {"status": "'); drop table x; --", "amount": "7.5", "50% :off": "2024-06-02"},
        1: {"status": "", "depot": ""},
    }
    database.clean(labels, only="order").update(tmp_path / "findings.csv")
    first, second = database.run('select * from TABLE order by "order" limit 2')
    assert (first[3], float(first[4]), str(first[5])) == ("'); drop table x; --", 7.5, "2024-06-02")
    assert second[2:4] == [None, ""]


def test_a_cell_that_changed_since_it_was_read_stops_the_whole_update(database, tmp_path):
    result = database.clean()
    database.run("update TABLE set depot = 'Moved' where \"order\" = 184")
    before = database.depots()
    with pytest.raises(InputError, match=r"184.*no longer holds"):
        result.update(tmp_path / "findings.csv")
    assert database.depots() == before


def test_a_key_is_never_changed(database):
    assert database.clean({0: {"order": 999}}, only="order").findings["applied"].to_list() == [False]


def test_a_table_without_a_key_is_read_but_not_updated(database, cli):
    database.run("create table loose as select * from TABLE")
    assert cli("clean", database.url, "--table", "loose", "--findings", "findings.csv").status == 0
    assert cli("clean", database.url, "--table", "loose", "--update").refused("primary key")
    assert cli("clean", database.url, "--table", "lose").refused("did you mean 'loose'")


def test_a_whole_number_in_a_column_of_decimals_can_be_undone(database, tmp_path):
    before = database.run('select amount from TABLE order by "order"')
    database.clean({0: {"amount": "13.0"}}, only="order").update(tmp_path / "findings.csv")
    assert cellmend.undo(database.url, tmp_path / "findings.csv", update=True, table=TABLE) == 1
    assert database.run('select amount from TABLE order by "order"') == before


def test_no_other_column_is_written_whatever_its_name(database, tmp_path):
    names = ["_old", "_new", "_key0", "param_1", "depot_1"]
    for name in names:
        database.run(f"alter table TABLE add {name} varchar(9) default 'kept'")
    database.clean(only="depot").update(tmp_path / "findings.csv")
    assert database.depots() == depots(False)
    assert database.run(f"select distinct {', '.join(names)} from TABLE") == [["kept"] * len(names)]


@pytest.mark.parametrize("password", ["s3c@ret", "s3c@ret/x", "s3c@ret?x"])
def test_an_at_sign_in_a_password_is_refused_before_connecting(cli, password):
    outcome = cli("clean", f"postgresql://ana:{password}@/shop", "--table", "orders")
    assert outcome.refused("%40") and "ret" not in outcome.err


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
def test_a_missing_file_is_not_created(cli, tmp_path, dialect):
    assert cli("clean", f"{dialect}:///absent.db", "--table", "orders").refused("absent.db")
    assert not (tmp_path / "absent.db").exists()


@on("postgres", "mysql")
def test_the_password_appears_nowhere(database, cli, tmp_path):
    schema = "public" if database.dialect == "postgres" else "shop"
    wrong = database.url.replace("tr0ub4dor", "tr0ub4dor2")
    in_query = database.url.replace(":tr0ub4dor", "") + "&password=tr0ub4dor"
    outcomes = [
        cli("clean", database.url, "--table", f"{schema}.{TABLE}", "--update", "--findings", "findings.csv"),
        cli("check", in_query, "--table", TABLE, "--json"),
        cli("clean", wrong, "--table", TABLE),
        cli("clean", database.url, "--table", "absent"),
        cli("clean", "orders.csv", database.url),
    ]
    assert [outcome.status for outcome in outcomes] == [0, 0, 2, 2, 2]
    assert "tr0ub4dor" not in repr(outcomes) + (tmp_path / "findings.csv").read_text()


@on("postgres", "mysql", "duckdb")
def test_nothing_is_cut_rounded_or_guessed_to_fit(database):
    labels = {0: {"amount": "1.005", "50% :off": "03/04/2024"}, 1: {"amount": "many"}}
    assert database.clean(labels, only="order").findings["applied"].to_list() == [False] * 3


@on("postgres", "mysql")
def test_text_is_not_cut_to_fit(database):
    assert database.clean({0: {"depot": "x" * 21}}, only="order").findings["applied"].to_list() == [False]


@on("postgres", "mysql")
def test_an_option_that_the_driver_does_not_know_is_refused_in_one_line(database, cli):
    assert cli("clean", f"{database.url}&colour=red", "--table", TABLE).refused("colour")


def test_the_findings_are_those_of_the_same_table_in_a_file(database, orders_csv):
    columns = ", ".join(f'"{name}" varchar(20)' for name in HEADER)
    rows = ", ".join(str(tuple(row)) for row in orders())
    database.run(f'create table texts ({columns}, primary key ("order"))', f"insert into texts values {rows}")
    result = cellmend.clean(database.url, table="texts")
    assert repairs(result) == REPAIRS and result.findings.equals(cellmend.clean(orders_csv).findings)


@on("sqlite", "mysql", "duckdb")
def test_bytes_are_exported_in_hexadecimal(database):
    data = "unhex('00ff80')" if database.dialect == "duckdb" else "x'00ff80'"
    database.run("create table scans (id int, page blob)", f"insert into scans values (1, {data}), (2, null)")
    assert cellmend.clean(database.url, table="scans").table["page"].to_list() == ["00ff80", None]


class UntestedDialect(SQLiteDialect_pysqlite):
    supports_statement_cache = True


@on("sqlite")
def test_a_dialect_that_is_not_tested_is_read_and_never_updated(database, cli, monkeypatch):
    monkeypatch.setitem(registry.impls, "otherdb", lambda: UntestedDialect)
    url = database.url.replace("sqlite:", "otherdb:")
    assert cli("clean", url, "--table", TABLE, "--findings", "findings.csv").status == 0
    assert cli("clean", url, "--table", TABLE, "--update").refused("untested on otherdb")
    assert cli("apply", url, "findings.csv", "--table", TABLE, "--update").refused("untested on otherdb")
    assert database.depots() == depots(True)


@on("sqlite", "duckdb")
def test_a_file_that_came_through_a_pipe_is_read_and_never_updated(database, cli, tmp_path, monkeypatch):
    def piped(*options):
        with (tmp_path / "shop.db").open() as file:
            monkeypatch.setattr("sys.stdin", file)
            return cli("clean", "-", "--table", TABLE, *options)

    assert piped("-o", "out.csv").status == 0
    assert piped("--update").refused("temporary copy")
