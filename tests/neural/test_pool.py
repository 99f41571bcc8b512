import numpy as np
import pytest

from cellmend.neural.error_generator import ErrorGenerator, Example
from cellmend.neural.pool import CORRECT, PRESUMED, WRONG, TrainingPool
from cellmend.neural.training import TrainingCells, manufacture
from tests.neural.clinics import CLEAN, DIRTY, taught


def gather(*checked):
    return TrainingPool.gather(*taught(*checked), np.random.default_rng(0))


def test_a_labelled_error_is_taught_as_wrong_and_its_truth_as_correct():
    pool = gather()
    copies = np.flatnonzero(pool.rows.numbers == 100)
    assert [(pool.rows.text(at, 6), pool.status[at, 6]) for at in copies] == [("", WRONG), (CLEAN[100][6], CORRECT)]
    assert len(set(pool.held_out[copies])) == 1


def test_a_tenth_of_the_checked_rows_is_held_out():
    pool = gather(list(range(100)))
    assert pool.held_out[:100].sum() == 10


def test_without_labels_weak_supervision_gives_examples_and_clears_errors_out_of_the_presumed_cells():
    pool = gather([])
    assert len(pool.examples) >= 20
    real = {(c, CLEAN[r][c], DIRTY[r][c]) for r in range(600) for c in range(4)}
    assert set(pool.examples) <= real
    wrong = (np.array(DIRTY) != np.array(CLEAN))[pool.rows.numbers, :4]
    assert (pool.status[:, :4][wrong] == PRESUMED).mean() < 0.1


@pytest.mark.parametrize("alpha", [0.2, 0.5])
def test_errors_get_the_share_alpha_of_the_examples_and_of_each_columns_weight(alpha):
    pool, rng = gather(), np.random.default_rng(0)
    made, _ = manufacture(
        pool.rows, pool.status, ErrorGenerator.learn(pool.rows.table_counts, pool.examples).spoil, alpha, rng
    )
    real = np.flatnonzero(pool.status)
    examples = TrainingCells.of(pool, np.r_[real, made], len(real) + np.arange(len(made)))
    assert examples.wrong.mean() == pytest.approx(alpha, abs=0.001)
    weights = examples.weights(~examples.held_out, alpha)
    assert np.bincount(examples.columns, weights * examples.wrong) == pytest.approx([alpha] * 7)
    assert not weights[examples.held_out].any()


def test_blanks_and_swaps_carry_over_to_values_that_no_example_shows():
    table_counts, rng = taught()[0], np.random.default_rng(0)
    examples = [Example(0, CLEAN[at][0], "") for at in range(20)] + [Example(1, "FAYETTE", CLEAN[5][1])] * 20
    error_generator, cities = ErrorGenerator.learn(table_counts, examples), {row[1] for row in CLEAN}
    assert np.mean([error_generator.spoil(0, "ELM CLINIC", rng) == "" for _ in range(200)]) > 0.8
    assert np.mean([error_generator.spoil(1, "ELMTON", rng) in cities for _ in range(200)]) > 0.8
