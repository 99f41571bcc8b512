import numpy as np
import polars as pl
import pytest

from cellmend.profile import spill, table_counts
from cellmend.table import Table


@pytest.mark.parametrize("seed", range(3))
def test_counts_that_went_to_disk_give_the_same_vocabularies(seed, monkeypatch):
    monkeypatch.setattr(table_counts, "SAMPLE_ROWS", (50, 50))
    monkeypatch.setattr(table_counts, "MOST_VALUES", 100)
    monkeypatch.setattr(table_counts, "MOST_REPEATS", 150)
    monkeypatch.setattr(spill, "PARTS", 4)
    rng = np.random.default_rng(seed)
    columns = {"id": rng.permutation(3000), "tail": rng.zipf(1.2, 3000), "few": rng.integers(5, size=3000)}
    columns["many"] = rng.integers(800, size=3000)
    frame = pl.DataFrame(columns).with_columns(pl.col("tail").replace(2, None)).cast(pl.String)
    chunks = [Table.from_frame(frame[at : at + 230], at) for at in range(0, 3000, 230)]

    held = table_counts.count_values(chunks.__iter__)
    monkeypatch.setattr(spill, "HELD_VALUES", 200)
    spilled = table_counts.count_values(chunks.__iter__)

    assert [len(each) for each in (held.frames[0], spilled.frames[0])] == [3000, 50]
    for one, other in zip(held.vocabularies(), spilled.vocabularies(), strict=True):
        assert (one.texts, one.counts.tolist()) == (other.texts, other.counts.tolist())
        assert one.unlisted.rows() == other.unlisted.rows()
    assert len(spilled.vocabularies()[-1].unlisted) == 50
