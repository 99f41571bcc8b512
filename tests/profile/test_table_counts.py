import random

import numpy as np
import polars as pl
import pytest

from cellmend.profile import table_counts
from cellmend.table import Table
from tests.tables import shipments


def counted(columns, parts=1):
    table = Table.from_frame(pl.DataFrame(columns))
    return table_counts.count(lambda: [table.take(rows) for rows in np.array_split(np.arange(len(table)), parts)[::-1]])


def test_chunks_in_any_order_give_the_same_table_counts(monkeypatch):
    monkeypatch.setattr(table_counts, "SAMPLE_ROWS", (100, 100))
    whole, split = counted(shipments()), counted(shipments(), parts=7)
    assert len(whole.sample) == 100
    assert whole.sample.to_frame().equals(split.sample.to_frame())
    assert whole.dependencies == split.dependencies
    assert [each.texts for each in whole.vocabularies] == [each.texts for each in split.vocabularies]
    assert [each.counts.tolist() for each in whole.pairs] == [each.counts.tolist() for each in split.pairs]


def test_only_real_dependencies_are_strong():
    strong = {(each.key, each.target) for each in counted(shipments()).dependencies if each.strength > 0.3}
    assert strong == {((0,), 1), ((1,), 0)}


def test_a_key_of_two_columns_is_found():
    rng = random.Random(0)
    teams, seasons = ([str(rng.randrange(count)) for _ in range(600)] for count in (8, 6))
    coaches = [f"coach {team}{season}" for team, season in zip(teams, seasons, strict=True)]
    found = counted({"team": teams, "season": seasons, "coach": coaches}).dependencies
    assert next(each for each in found if each.target == 2).key == (0, 1)


def test_a_long_vocabulary_keeps_what_repeats_and_what_was_sampled(monkeypatch):
    monkeypatch.setattr(table_counts, "SAMPLE_ROWS", (20, 20))
    monkeypatch.setattr(table_counts, "MOST_VALUES", 50)
    found = counted({"id": [*map(str, range(500)), "twice", "twice"]})
    assert set(found.vocabularies[0].texts) == {"twice", *found.sample.columns[0].distinct()}


@pytest.mark.parametrize("seed", range(3))
def test_a_long_vocabulary_has_the_range_of_its_whole_column(seed, monkeypatch):
    monkeypatch.setattr(table_counts, "SAMPLE_ROWS", (2000, 2000))
    monkeypatch.setattr(table_counts, "MOST_VALUES", 2000)
    amounts = np.random.default_rng(seed).lognormal(3, 1.2, 40_000).round(2)
    (vocabulary,) = counted({"amount": np.char.mod("%.2f", amounts)}).vocabularies
    assert len(vocabulary.texts) < len(set(amounts)) / 2
    assert vocabulary.numbers[0].bulk == pytest.approx(np.quantile(amounts, [0.02, 0.98]), rel=0.2)


def test_blanks_do_not_stand_for_the_values_left_out(monkeypatch):
    monkeypatch.setattr(table_counts, "SAMPLE_ROWS", (100, 100))
    monkeypatch.setattr(table_counts, "MOST_VALUES", 50)
    (vocabulary,) = counted({"id": [*map(str, range(1000)), *[None] * 1000]}).vocabularies
    assert vocabulary.weights[vocabulary.index[""]] == 1000
    assert vocabulary.weights.sum() == pytest.approx(2000, rel=0.02)
