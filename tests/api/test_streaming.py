"""A table that is too large to keep is read again for each pass, with the same outcome."""

import gc
import random
from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import cellmend
from cellmend.profile import table_counts
from cellmend.sources import scan, source
from cellmend.table import Table
from examples import make_orders

ROWS = 3000


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    rng, path = random.Random(4), tmp_path_factory.mktemp("streaming") / "orders.parquet"
    rows = make_orders.orders(ROWS, 1, date(2026, 3, 1), rng)
    make_orders.spoil(rows, rng)
    pl.DataFrame(rows).write_parquet(path)
    return path


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(table_counts, "SAMPLE_ROWS", (400, 400))
    monkeypatch.setattr(table_counts, "MOST_VALUES", 200)


def shrink_memory(monkeypatch):
    monkeypatch.setattr(scan, "BODY", 100)
    monkeypatch.setattr(source, "BATCH_CELLS", 12 * 430)


@pytest.mark.parametrize("replayed", [False, True])
def test_the_findings_and_the_output_are_those_of_a_table_in_memory(path, monkeypatch, tmp_path, replayed):
    model = cellmend.fit(pl.read_parquet(path)[:1000]) if replayed else "fast"
    given = {"labels": {2900: {"city": "Madison"}}, "rules": ["zip -> city"], "model": model}
    whole = cellmend.clean(path, **given)
    whole.write(tmp_path / "whole.parquet")
    shrink_memory(monkeypatch)
    streamed = cellmend.clean(path, **given)
    streamed.write(tmp_path / "streamed.parquet")

    assert len(list(streamed.scan.chunks())) == 7 and whole.outlook.changed > 100
    assert_frame_equal(streamed.findings, whole.findings)
    assert streamed.notes == whole.notes
    assert pl.read_parquet(tmp_path / "streamed.parquet").equals(pl.read_parquet(tmp_path / "whole.parquet"))


def test_no_chunk_is_held_once_it_has_been_judged(path, monkeypatch):
    def rows_held():
        gc.collect()
        return sum(len(each) for each in gc.get_objects() if type(each) is Table)

    shrink_memory(monkeypatch)
    before, result = rows_held(), cellmend.clean(path)
    assert result.findings.height and rows_held() - before < ROWS / 3


def test_values_that_repeat_beyond_those_listed_are_not_taken_for_rare():
    rng = random.Random(0)
    codes = sorted({f"{rng.choice('ABC')}{rng.randrange(1000):03}{rng.choice('XYZ')}" for _ in range(600)})
    cells = rng.choices(codes, [1 / (50 + at) for at in range(len(codes))], k=20_000)
    slips = range(0, len(cells), 100)
    for row in slips:
        cells[row] = cells[row][:2] + rng.choice("#*~^|") * rng.randint(1, 2) + cells[row][2:]
    table = pl.DataFrame({"code": cells, "paid": rng.choices(["yes", "no"], k=len(cells))})
    result = cellmend.clean(table, min_probability=0.2)

    assert len(result.examination.model.table_counts.vocabularies[0].unlisted) > 100
    listed = set(result.findings["row"])
    assert len(listed - set(slips)) < 10 and len(listed & set(slips)) > 160
