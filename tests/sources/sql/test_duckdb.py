import subprocess
import sys

import duckdb
import pytest

import cellmend
from cellmend.errors import InputError
from tests.orders import REPAIRS, repairs
from tests.sources.sql.databases import TABLE, depots, on

pytestmark = on("duckdb")

# A type, a value that it starts with, and new texts with how each must read, or None if it is refused.
TYPES = [
    ("float", "1234567.9", {"0.1": "0.1", "16777217": None}),
    ("utinyint", "1", {"255": "255", "256": None, "2.5": None}),
    ("hugeint", "1", {str(2**100): str(2**100)}),
    ("boolean", "true", {"false": "false", "maybe": None}),
    ("date", "infinity", {"2024-02-29": "2024-02-29", "2024-02-29 08:00:00": None}),
    ("timestamp_ns", "2024-05-01 00:00:00.123456789", {"2024-05-02": "2024-05-02 00:00:00"}),
    ("enum('a', 'it''s')", "a", {"it's": "it's", "A": None}),
    ("text collate nocase", "a", {"A": "A"}),
    ("int[]", "[1, 2]", {"[3]": None}),
    ("struct(a int)", "{''a'': 1}", {"{'a': 2}": None}),
]


@pytest.mark.parametrize(("declared", "start", "texts"), TYPES, ids=[line[0] for line in TYPES])
def test_a_cell_is_read_written_and_restored_exactly_or_left(database, tmp_path, declared, start, texts):
    rows = ", ".join(f"({row}, '{start}')" for row in range(len(texts)))
    database.run(f"create table cells (id int primary key, cell {declared})", f"insert into cells values {rows}")
    reads, query = start.replace("''", "'"), "select cell::text from cells order by id"
    database.correct("cells", {row: {"cell": text} for row, text in enumerate(texts)}).update(tmp_path / "findings.csv")
    assert database.run(query) == [[held or reads] for held in texts.values()]
    cellmend.undo(database.url, tmp_path / "findings.csv", update=True, table="cells")
    assert database.run(query) == [[reads]] * len(texts)


@pytest.mark.parametrize("name", ["shop.db", "shop.duckdb", "shop"])
def test_a_file_is_known_by_its_content_and_reading_leaves_it_as_it_was(database, tmp_path, name):
    path = (tmp_path / "shop.db").rename(tmp_path / name)
    before = path.read_bytes()
    assert repairs(cellmend.clean(path, table=TABLE)) == REPAIRS
    assert path.read_bytes() == before


def test_a_table_in_another_schema_is_updated_but_for_its_computed_column(database, tmp_path):
    database.run(
        "create schema sales",
        "create table sales.shops (id blob primary key, town text, twice text as (town || town))",
        "insert into sales.shops values (unhex('ff'), 'Hul')",
    )
    database.correct("sales.shops", {0: {"town": "Hull", "twice": "x"}}).update(tmp_path / "findings.csv")
    assert database.run("select town, twice from sales.shops") == [["Hull", "HullHull"]]


def test_a_key_that_matches_another_row_in_its_collation_stops_the_update(database, tmp_path):
    database.run(
        "create table shops (id text collate nocase primary key, town text)",
        "insert into shops values ('a', 'Hul'), ('A', 'Hul')",
    )
    with pytest.raises(InputError, match="other rows"):
        database.correct("shops", {0: {"town": "Hull"}}).update(tmp_path / "findings.csv")
    assert database.run("select town from shops") == [["Hul"], ["Hul"]]


def test_a_file_that_this_process_has_open_is_read_and_updated(database, tmp_path):
    with duckdb.connect(tmp_path / "shop.db"):
        database.clean().update(tmp_path / "findings.csv")
    assert database.depots() == depots(False)


def test_the_file_is_free_between_reading_and_updating_and_a_program_that_holds_it_stops_the_update(database, tmp_path):
    result = database.clean()
    hold = "import duckdb, sys; link = duckdb.connect(sys.argv[1]); print('open', flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", hold, tmp_path / "shop.db"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdout.readline() == "open\n"
        with pytest.raises(InputError, match=r"was not updated.*lock"):
            result.update(tmp_path / "findings.csv")
    assert database.depots() == depots(True)


def test_a_view_reads_no_other_file(database, cli, orders_csv):
    database.run(f"create view outside as from read_csv('{orders_csv}')")
    assert cli("clean", database.url, "--table", "outside").refused("orders.csv", "disabled")


def test_a_damaged_file_is_refused_in_one_line(database, cli, tmp_path):
    (tmp_path / "cut.duckdb").write_bytes((tmp_path / "shop.db").read_bytes()[:5000])
    assert cli("clean", "cut.duckdb", "--table", TABLE).refused("cut.duckdb")
