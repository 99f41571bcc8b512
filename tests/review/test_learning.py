import pytest

from cellmend import InputError
from cellmend.review.answers import Correct, Teach
from cellmend.review.learning import QUIET_ROWS
from tests.orders import HEADER, orders, save


def teach(review, truths, surprising=False):
    row = review.now.next_row
    review.record(Teach(row, dict(enumerate(truths[row])), surprising).step(review))
    return review.caught_up()


def test_it_shows_what_an_answer_changed_in_other_rows(reviewing, tmp_path):
    rows = [[*row[:4], f"{row[4]} EUR"] for row in orders(typos=False)]
    review = reviewing(save(tmp_path / "priced.csv", HEADER, rows))
    assert not review.now.result.outlook.changed
    for _ in range(4):
        now = teach(review, orders(typos=False), surprising=True)
    assert sum(effect.gained for effect in now.effects) >= len(rows) - 4 == now.result.outlook.changed - 4
    assert {name for effect in now.effects for name in effect.examples["column"]} == {"amount"}


def test_it_says_when_labels_have_stopped_helping_until_one_surprises(reviewing, tmp_path):
    truths = orders(typos=False)
    review = reviewing(save(tmp_path / "sound.csv", HEADER, truths))
    assert [teach(review, truths).settled for _ in range(QUIET_ROWS)] == [False] * (QUIET_ROWS - 1) + [True]
    assert not teach(review, truths, surprising=True).settled


def test_a_failure_to_learn_is_told_and_loses_no_step(reviewing, orders_csv, monkeypatch):
    def fail(*arguments):
        raise InputError("out of luck")

    review = reviewing(orders_csv)
    with monkeypatch.context() as patch:
        patch.setattr("cellmend.review.desk.learn", fail)
        review.record(Correct(0, 3, "on hold").step(review))
        with pytest.raises(InputError, match="out of luck"):
            review.caught_up()
    review.record(Correct(1, 3, "on hold").step(review))
    assert len(review.caught_up().examination.model.labels) == 2
