import polars as pl
import pytest

import cellmend
from cellmend import Decision, InputError
from cellmend.review.answers import Correct, Decide, Draw, Predictor, Teach, Threshold
from cellmend.review.desk import StaleError
from tests.orders import HEADER, REPAIRS, orders, repairs, save

RULES = ["depot_code -> depot"]


def answer(review, given):
    return review.record(given.step(review))


def deciding(review, value, choice, **more):
    now = review.now
    review.showing(now)
    return Decide(now.version, now.groups.filter(pl.col("value") == value)["key"][0], choice, **more)


@pytest.fixture
def swapped(tmp_path):
    """Two rows have another depot's name, which is right in all the rows of that depot."""
    rows = orders(typos=False, rows=400)
    wrong = [at for at, row in enumerate(rows) if row[1] == "D14"][:2]
    for at in wrong:
        rows[at][2] = "Millbrook Yard"
    return save(tmp_path / "swapped.csv", HEADER, rows), wrong


def test_a_decision_shows_before_the_model_has_learned_from_it(reviewing, orders_csv):
    review = reviewing(orders_csv, learning=False)
    answer(review, deciding(review, "Milbrook Yard", "reject"))
    assert review.now.learning
    assert repairs(review.now.result) == [REPAIRS[0], REPAIRS[2]]


def test_a_typo_is_remembered_everywhere_and_teaches_the_model(reviewing, orders_csv):
    review = reviewing(orders_csv)
    answer(review, deciding(review, "Milbrook Yard", "edit", text="Millbrook Yd"))
    now = review.caught_up()
    assert now.work.policy.decisions == (Decision("depot", "Milbrook Yard", "Millbrook Yd"),)
    assert [label.truth for label in now.examination.model.labels] == ["Millbrook Yd"]
    assert "Milbrook Yard" not in now.groups["value"]


def test_accepting_a_conflict_leaves_the_same_value_alone_where_it_is_right(reviewing, swapped):
    review = reviewing(swapped[0], rules=RULES)
    answer(review, deciding(review, "Millbrook Yard", "accept"))
    now = review.caught_up()
    assert not now.work.policy.decisions[0].everywhere
    assert [row for row, *_ in repairs(now.result)] == swapped[1]


def test_accepting_a_group_keeps_what_another_tab_said_of_one_cell(reviewing, swapped):
    review, (kept, changed) = reviewing(swapped[0], learning=False, rules=RULES), swapped[1]
    stale = deciding(review, "Millbrook Yard", "accept")
    answer(review, deciding(review, "Millbrook Yard", "reject", row=kept))
    answer(review, stale)
    assert [row for row, *_ in repairs(review.now.result)] == [changed]
    with pytest.raises(StaleError, match="decided already"):
        stale.step(review)


def test_any_one_step_can_be_undone_and_done_again(reviewing, orders_csv):
    review = reviewing(orders_csv)
    first = answer(review, deciding(review, "Milbrook Yard", "reject"))
    answer(review, Correct(0, 3, "on hold"))
    review.mark(first.number, undone=True)
    assert repairs(review.caught_up().result) == [(0, "status", orders()[0][3], "on hold"), *REPAIRS]
    review.mark(first.number, undone=False)
    assert REPAIRS[1] not in repairs(review.caught_up().result)


def test_a_value_that_the_column_cannot_hold_is_refused(reviewing, tmp_path):
    table = save(tmp_path / "typed.parquet", HEADER, [[*row[:4], float(row[4])] for row in orders()])
    review = reviewing(table, learning=False)
    with pytest.raises(InputError, match="'amount' cannot hold 'lots'"):
        Correct(0, 4, "lots").step(review)
    assert Correct(0, 4, "5").step(review).labels[0].truth == "5.0"


def test_the_slider_promises_what_cleaning_at_that_confidence_gives(reviewing, example):
    review, result = reviewing(example, learning=False), cellmend.clean(example)
    curve = review.now.curve
    for percent in (50, 73, 90, 99, 100):
        answer(review, Threshold(percent))
        outlook = result.at(percent / 100).outlook
        assert review.now.result.outlook == outlook
        assert curve[percent - 50] == (outlook.changed, pytest.approx(outlook.expected_wrong))
    assert not review.now.learning


def test_a_spot_check_draws_only_the_models_own_repairs_and_counts_only_clear_answers(reviewing, example):
    review = reviewing(example, learning=False)
    answer(review, Correct(0, 2, "Somebody Else"))
    answer(review, Draw())
    drawn = review.now.work.check
    assert drawn.population == review.now.result.outlook.changed - 1
    assert len(set(drawn.repairs)) == min(30, drawn.population)
    for repair, choice in zip(drawn.repairs, ["accept", "reject", "edit", "skip"], strict=False):
        answer(review, Predictor(repair.row, repair.column, choice, "neither"))
    check = review.now.work.check
    assert (check.right, check.told, check.waiting) == (1, 3, drawn.repairs[4])


def test_skipping_every_chosen_row_brings_more(reviewing, orders_csv):
    review = reviewing(orders_csv, learning=False)
    while (row := review.now.next_row) is not None:
        answer(review, Teach(row, {}))
    skipped = review.now.work.seen
    review.close()
    again = reviewing(orders_csv, learning=False).now
    assert again.next_row is not None and again.next_row not in skipped and not again.work.labels
