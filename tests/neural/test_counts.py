import random
from collections import Counter

import numpy as np
import pytest

from cellmend.neural.counts import Counts, choose_partners
from cellmend.neural.rows import Rows
from cellmend.profile import table_counts as table_counts_module
from tests.neural.clinics import CLEAN, HEADER, counted


def prepared(rows, header=None):
    table_counts, table = counted(rows, *([header] if header else []))
    return Counts.of(table_counts, choose_partners(table_counts)), Rows.of(table_counts, table), table


@pytest.mark.parametrize("seed", range(5))
def test_counts_beside_a_partner_match_brute_force_for_real_and_spoiled_cells(seed):
    rng = random.Random(seed)
    table = [[rng.choice("ab"), rng.choice("abcd"), rng.choice(["", "x", "y"])] for _ in range(40)]
    counts, rows, _ = prepared(table, ["p", "q", "r"])
    texts = [rng.choice("abcdz") for _ in table]
    together, others = counts.beside(rows.edit(np.arange(40), np.full(40, 1), texts), 1)
    for place, partner in enumerate(counts.partners[1]):
        for at, row in enumerate(table):
            group = Counter(other[1] for n, other in enumerate(table) if n != at and other[partner] == row[partner])
            assert (together[at, place], others[at, place]) == (group[texts[at]], group.total())


def test_a_manufactured_error_looks_like_the_same_error_made_for_real():
    spoiled = [list(row) for row in CLEAN]
    spoiled[5][1] = "qqTON"
    real_counts, real, _ = prepared(spoiled)
    counts, rows, _ = prepared(CLEAN)
    made = rows.edit(np.array([5]), np.array([1]), ["qqTON"])
    assert sorted(counts.describe(made, 1)[5]) == pytest.approx(sorted(real_counts.describe(real, 1)[5]), abs=0.01)


def test_a_row_of_another_table_is_not_left_out():
    counts, rows, _ = prepared(CLEAN)
    other = counted([[*CLEAN[0][:6], "0.01"]])[1]
    assert counts.frequency(rows, 0)[0] == 24
    assert counts.frequency(Rows.of(counts.table_counts, other, counted=False), 0)[0] == 25


@pytest.mark.parametrize(("sampled", "width"), [(600, 7), (600, 6), (300, 7)])
def test_a_counted_row_that_comes_again_in_another_table_is_left_out_as_before(monkeypatch, sampled, width):
    monkeypatch.setattr(table_counts_module, "SAMPLE_ROWS", (sampled, sampled))
    unique = [[*row[:6], f"visit {at}"][:width] for at, row in enumerate(CLEAN)]
    counts, rows, _ = prepared(unique, HEADER[:width])
    again = Rows.of(counts.table_counts, counted(unique[::-1], HEADER[:width])[1], counted=False)
    for column in range(width):
        assert np.array_equal(counts.describe(again, column)[::-1], counts.describe(rows, column))


def test_a_row_that_comes_again_with_a_cell_changed_is_a_changed_copy():
    counts, rows, _ = prepared(CLEAN)
    again = Rows.of(counts.table_counts, counted([["ELM CLINIC", *CLEAN[5][1:]]])[1], counted=False)
    assert (again.numbers[0], again.counted[0].tolist()) == (5, rows.ids[5].tolist())


def test_a_row_outside_the_sample_is_left_out_only_of_the_counts_that_hold_it(monkeypatch):
    monkeypatch.setattr(table_counts_module, "SAMPLE_ROWS", (300, 300))
    counts, rows, _ = prepared(CLEAN)
    sampled, partners = set(counts.table_counts.sample.rows.tolist()), counts.partners[0].tolist()
    outside = min(set(range(600)) - sampled)
    _, others = counts.beside(rows, 0)
    assert others[outside, partners.index(3)] == 24
    assert others[outside, partners.index(4)] == sum(CLEAN[row][4] == CLEAN[outside][4] for row in sampled)


def test_a_digit_among_letters_has_an_unseen_symbolic_3_gram_and_another_letter_does_not():
    counts, rows, _ = prepared(CLEAN)
    described = counts.describe(rows.edit(np.array([0, 1]), np.array([1, 1]), ["FAY3TTE", "FAYqTTE"]), 1)
    assert described[0, 1] == 0 < described[1, 1]
    assert described[1, 0] == 0 < described[2, 0]
