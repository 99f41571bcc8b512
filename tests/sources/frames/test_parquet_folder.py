from datetime import date

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import cellmend
from cellmend.sources import open_table, write_table
from tests.orders import HEADER, REPAIRS, cells, edits, orders, repairs, save


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "orders.parquet").mkdir()
    for part in range(4):
        save(folder / f"part-{part:05}.snappy.parquet", HEADER, orders()[50 * part : 50 * part + 50])
        (folder / f".part-{part:05}.snappy.parquet.crc").write_text("crc")
    (folder / "_SUCCESS").touch()
    return folder


def test_a_folder_is_cleaned_as_one_table_and_written_as_one_file(folder, cli):
    assert repairs(cellmend.clean(folder)) == REPAIRS
    outcome = cli("clean", "orders.parquet/", "--findings", "findings.csv")
    assert outcome.status == 0 and "joined into one" in outcome.out + outcome.err
    assert pl.read_parquet("orders.cleaned.parquet").rows() == list(map(tuple, orders(typos=False)))
    cellmend.undo("orders.cleaned.parquet", "findings.csv", "back.parquet")
    assert cells(open_table("back.parquet")) == orders()
    assert cli("clean", folder, "-o", folder / "more.parquet").refused("part of the input")


def test_partitions_become_columns_that_can_be_repaired(tmp_path):
    for path in ("year=2023/code=007/day=2024-03-04", "year=__HIVE_DEFAULT_PARTITION__/code=a%2Fb/day=2024-03-05"):
        (tmp_path / "table" / path).mkdir(parents=True)
        pq.write_table(pa.table({"size": pa.array(["S", "M"]).dictionary_encode()}), tmp_path / "table" / path / "0")
    write_table(open_table(tmp_path / "table"), edits((3, 1, "2024"), (2, 0, "M")), tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.to_pydict() == {
        "size": ["S", "M", "M", "M"],
        "year": [2023, 2023, None, 2024],
        "code": ["007", "007", "a/b", "a/b"],
        "day": [date(2024, 3, 4)] * 2 + [date(2024, 3, 5)] * 2,
    }
    assert pa.types.is_dictionary(written["size"].type) and pl.read_parquet(tmp_path / "out.parquet").shape == (4, 4)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda folder: (folder / "_delta_log").mkdir(), "Delta Lake"),
        (lambda folder: (folder / "notes.txt").write_text("May"), "'notes.txt' in it is not Parquet"),
        (lambda folder: save(folder / "part-9.parquet", ["id"], [[1]]), "other columns or types"),
        (lambda folder: (folder / "a=1").mkdir() or save(folder / "a=1/0.parquet", HEADER, orders()), "partitioned"),
        (lambda folder: [path.unlink() for path in folder.glob("part*")], "without Parquet files"),
    ],
)
def test_a_folder_that_is_not_one_table_is_refused(folder, cli, spoil, words):
    spoil(folder)
    assert cli("clean", folder).refused(words)


def test_the_output_is_as_private_as_the_most_private_file(folder, tmp_path):
    min(folder.glob("part*")).chmod(0o600)
    write_table(open_table(folder), edits(), tmp_path / "out.parquet")
    assert (tmp_path / "out.parquet").stat().st_mode & 0o777 == 0o600
