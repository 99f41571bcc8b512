import pytest
import sqlalchemy as sa

import cellmend
from tests.sources.sql.databases import TABLE, depots, on

pytestmark = on("mysql")

# A type, a value that it starts with, how that reads, and new texts with how each must read, or None if it is refused.
TYPES = [
    ("float", "1234567.9", "1234567.9", {"0.1": "0.1", "16777216": "16777216", "16777217": None, "1e39": None}),
    ("float(7, 2)", "1.5", "1.50", {"2.1": "2.10", "2.125": None, "100000": None}),
    ("double", "0.1e0 + 0.2e0", "0.30000000000000004", {"1e300": "1e+300", "2.50": "2.5", "1e999": None}),
    ("decimal(40, 2)", "1", "1.00", {"9" * 38: "9" * 38 + ".00", "9" * 39: None, "0.001": None, "-0": "0.00"}),
    ("decimal(5, 2) zerofill", "1", "001.00", {"2.5": "002.50", "-1": None}),
    ("tinyint", "1", "1", {"-128": "-128", "128": None, "2.0": "2", "2.5": None, "two": None}),
    ("int(5) zerofill", "33", "00033", {"34": "00034", "-1": None}),
    ("bigint unsigned", "1", "1", {str(2**64 - 1): str(2**64 - 1), str(2**64): None}),
    ("bit(3)", "5", "5", {"7": "7", "8": None}),
    ("year", "0", "0000", {"2024": "2024", "24": None}),
    ("date", "'2024-02-31'", "2024-02-31", {"2024-02-29": "2024-02-29", "2023-02-29": None, "1/2/24": None}),
    ("date not null", "0", "0000-00-00", {"2024-02-29": "2024-02-29", "": None}),
    ("datetime(2)", "20240501", "2024-05-01 00:00:00.00", {"2024-05-02": "2024-05-02 00:00:00.00"}),
    ("datetime", "null", None, {"2024-05-02 08:00:00.5": None, "2024-05-02 08:00:00+01:00": None}),
    ("timestamp null", "null", None, {"2024-05-02 08:00": "2024-05-02 08:00:00", "1900-01-01": None}),
    ("time(1)", "'-100:00:00'", "-100:00:00.0", {"08:30:00.50": "08:30:00.5", "900:00:00": None, "0830": None}),
    ("enum('2', '1', 'it''s') not null", "'x'", "", {"1": "1", "it's": "it's", "IT'S": None, "3": None}),
    ("set('a', 'b')", "'a'", "a", {"b,a": "a,b", "c": None}),
    ("char(3)", "'a'", "a", {"A": "A", "b ": None, "abcd": None}),
    ("varchar(3)", "'a'", "a", {"a ": "a ", "á": "á", "🙂\\'": "🙂\\'"}),
    ("varchar(3) character set latin1", "'é'", "é", {"€": "€", "ł": None}),
    ("varchar(3) character set utf8mb3 collate utf8mb3_bin", "'é'", "é", {"ł": "ł", "🙂": None}),
    ("tinytext", "'a'", "a", {"é" * 127: "é" * 127, "é" * 128: None}),
]


@pytest.mark.parametrize(("declared", "start", "reads", "texts"), TYPES, ids=[line[0] for line in TYPES])
def test_a_cell_is_read_written_and_restored_exactly_or_left(database, tmp_path, declared, start, reads, texts):
    rows = ", ".join(f"({row}, {start})" for row in range(len(texts)))
    database.run(f"create table cells (id int primary key, cell {declared})", f"insert into cells values {rows}")
    before = database.run("checksum table cells")
    result = database.correct("cells", {row: {"cell": text} for row, text in enumerate(texts)})
    result.update(tmp_path / "findings.csv")
    expected = [reads if held is None else held for held in texts.values()]
    assert database.correct("cells", None).table["cell"].to_list() == expected
    cellmend.undo(database.url, tmp_path / "findings.csv", update=True, table="cells")
    assert database.run("checksum table cells") == before


@pytest.mark.parametrize(("declared", "keys"), [("binary(2)", ["x'00ff'", "x'ff00'"]), ("float", ["0.1", "0.2"])])
def test_rows_are_found_by_a_key_of_bytes_or_floats(database, tmp_path, declared, keys):
    database.run(
        f"create table shops (id {declared} primary key, town text)",
        "insert into shops values ({}, 'Hul'), ({}, 'Hul')".format(*keys),
    )
    database.correct("shops", {1: {"town": "Hull"}}).update(tmp_path / "findings.csv")
    assert database.run("select town from shops order by id") == [["Hul"], ["Hull"]]


def test_json_shapes_and_computed_columns_are_not_written(database):
    database.run(
        "create table shops (id int primary key, tags json, spot point, twice int as (id * 2))",
        "insert into shops (id, tags, spot) values (1, '[1]', point(0, 0))",
    )
    result = database.correct("shops", {0: {"tags": "[2]", "spot": "00", "twice": "3"}})
    assert not result.findings["applied"].any()
    assert result.table.row(0) == ("1", "[1]", "000000000101" + "00" * 19, "2")


def test_a_table_without_transactions_is_read_and_never_updated(database, cli):
    database.run("alter table TABLE engine = MyISAM")
    assert cli("clean", database.url, "--table", TABLE, "-o", "out.csv").status == 0
    assert cli("clean", database.url, "--table", TABLE, "--update").refused("MyISAM", "no transactions")
    assert database.depots() == depots(True)


def test_a_view_is_read(database):
    database.run("create view depots as select distinct depot_code from TABLE order by 1")
    assert cellmend.clean(database.url, table="depots").table.rows() == [("D14",), ("D58",), ("D93",)]


@pytest.mark.parametrize("scheme", ["mysql", "mariadb"])
def test_a_url_needs_no_driver_and_its_options_lose_nothing(database, scheme):
    database.run("create table towns (id int primary key, name text)", "insert into towns values (1, 'Łódź')")
    url = database.url.replace("mysql+pymysql", scheme) + "&charset=latin1&autocommit=true"
    assert cellmend.clean(url, table="towns").table["name"].to_list() == ["Łódź"]


def test_a_url_without_a_database_is_refused(database, cli):
    assert cli("clean", database.url.replace("/shop", "/"), "--table", "towns").refused("names no database")


def test_the_password_may_come_from_an_option_file(database, tmp_path):
    (tmp_path / "my.cnf").write_text("[client]\npassword = tr0ub4dor\n")
    url = database.url.replace(":tr0ub4dor", "") + f"&read_default_file={tmp_path}/my.cnf"
    assert len(cellmend.clean(url, table=TABLE).table) == 200


def test_a_foreign_key_that_the_user_cannot_see_is_not_set_off(database, tmp_path):
    database.run(
        "create table towns (id int primary key, name varchar(9) unique, county varchar(9))",
        "create table shops (town varchar(9), foreign key (town) references towns (name) on update set null)",
        "insert into towns values (1, 'Hul', 'Yorks')",
        "insert into shops values ('Hul')",
        "create user intern@localhost identified by 'łódź'",
        "grant select, update on towns to intern@localhost",
    )
    url = sa.make_url(database.url).set(username="intern", password="łódź").render_as_string(hide_password=False)
    labels = {0: {"name": "Hull", "county": "Yorkshire"}}
    cellmend.clean(url, labels, table="towns", only="id").update(tmp_path / "findings.csv")
    assert database.run("select name, county, town from towns, shops") == [["Hul", "Yorkshire", "Hul"]]
