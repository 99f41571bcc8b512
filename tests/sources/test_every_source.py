"""What must hold for each source alike."""

import random
import sqlite3
from contextlib import closing

import openpyxl
import polars as pl
import pytest

import cellmend
from cellmend.sources import open_table, write_table
from tests.orders import HEADER, REPAIRS, cells, edits, orders, repairs, save

FILES = [".csv", ".jsonl", ".json", ".parquet", ".xlsx"]
TEXTS = ["0033", "NA", " padded ", "a,b", 'say "hi"', "two\nlines", "Łódź 🙂", "<&>", "-5", "'quoted", "1e5", None]


def test_the_same_table_gives_the_same_findings_through_every_source(tmp_path):
    frame = pl.DataFrame(orders(), HEADER, orient="row")
    results = [cellmend.clean(save(tmp_path / f"orders{suffix}", HEADER, orders())) for suffix in FILES]
    results += [cellmend.clean(source) for source in (frame, frame.lazy(), frame.to_pandas(), frame.to_arrow())]
    results.append(cellmend.clean(save(tmp_path / "orders.db", HEADER, orders()), table="orders"))
    assert repairs(results[0]) == REPAIRS
    assert all(result.findings.equals(results[0].findings) for result in results)


def stored(path):
    """A file's content, with types."""
    match path.suffix:
        case ".parquet":
            return pl.read_parquet_schema(path), pl.read_parquet(path).rows()
        case ".xlsx":
            return [[(cell.value, cell.data_type) for cell in row] for row in openpyxl.load_workbook(path).active]
        case ".db":
            with closing(sqlite3.connect(path)) as link:
                return list(link.iterdump())
    return path.read_bytes()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("suffix", [*FILES, ".db"])
def test_no_edit_changes_nothing_an_edit_touches_one_cell_and_undo_inverts_it(tmp_path, suffix, seed):
    rng, table = random.Random(seed), {"table": "orders"} if suffix == ".db" else {}
    rows = [
        [row, rng.choice(TEXTS), rng.choice([None, rng.randrange(10**12)]), rng.randrange(1, 999, 2) / 8]
        for row in range(12)
    ]
    path, out = save(tmp_path / f"in{suffix}", ["id", "text", "count", "share"], rows), tmp_path / f"out{suffix}"
    original, scan = stored(path), open_table(path, **table)
    if not table:
        write_table(scan, edits(), out)
        assert stored(out) == original

    expected, labels = [[cell or "" for cell in row] for row in cells(scan)], {}
    for row, column in zip(rng.sample(range(12), 6), [1, 1, 1, 2, 2, 3], strict=True):
        expected[row][column] = rng.choice(
            [[], [*TEXTS[:-1], "=1+1", "a\rb\x01", "_x0041_", ""], ["7", ""], ["0.3"]][column]
        )
        labels[row] = {scan.names[column]: expected[row][column]}
    result = cellmend.clean(scan, labels, skip=scan.names)
    findings = tmp_path / rng.choice(["findings.csv", "findings.xlsx"])
    if table:
        result.update(findings)
    else:
        result.write(out)
        result.write_findings(findings)
    assert [[cell or "" for cell in row] for row in cells(open_table(path if table else out, **table))] == expected

    back = path if table else tmp_path / f"back{suffix}"
    cellmend.undo(path if table else out, findings, None if table else back, update=bool(table), **table)
    assert stored(back) == original


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet", ".xlsx", ".db"])
def test_a_suggestion_that_does_not_fit_the_columns_type_is_not_applied(tmp_path, suffix):
    path = save(tmp_path / f"in{suffix}", ["id", "count"], [[row, row * 3] for row in range(9)])
    result = cellmend.clean(
        path, {2: {"count": "six"}, 3: {"count": 8}}, only="id", **({"table": "orders"} if suffix == ".db" else {})
    )
    assert result.findings.filter(column="count").select("row", "applied").rows() == [(2, False), (3, True)]


@pytest.mark.parametrize("suffix", FILES)
def test_an_output_with_another_suffix_is_converted(tmp_path, orders_csv, suffix):
    cellmend.clean(orders_csv).write(tmp_path / f"out{suffix}")
    assert cells(open_table(tmp_path / f"out{suffix}")) == orders(typos=False)


@pytest.mark.parametrize("suffix", [*FILES, ".db", ".csv.gz"])
@pytest.mark.parametrize("data", [b"", b"\x1f\x8b\x08 broken", b"PK\x03\x04\xff\xfe broken"])
def test_an_empty_or_damaged_file_is_refused_in_one_line(cli, tmp_path, suffix, data):
    (tmp_path / f"in{suffix}").write_bytes(data)
    assert cli("clean", f"in{suffix}", "-o", "out.csv").refused(f"in{suffix}")
    assert not (tmp_path / "out.csv").exists()
