import pytest

import cellmend
from cellmend.review.cell_answers import CellAnswer, SpotAnswer
from cellmend.review.settings import SpotDraw, ThresholdChoice
from tests.review.answering import accept, answer, changes, reject
from tests.review.parcels import COUNTRY, SPACES


def test_the_slider_promises_what_cleaning_at_that_confidence_gives(reviewing, example):
    session = reviewing(result := cellmend.clean(example), learning=False)
    curve = session.curve(session.now)
    for percent in (50, 73, 99, 100):
        answer(session, ThresholdChoice(percent))
        expected = result.at(percent / 100)
        assert session.now.result.edits.sort("row", "column").equals(expected.edits)
        assert curve[percent - 50] == (expected.outlook.changed, pytest.approx(expected.outlook.expected_wrong))


def test_the_slider_does_not_apply_what_was_rejected(reviewing):
    session = reviewing(learning=False)
    answer(session, ThresholdChoice(100))
    reject(session, SPACES.replace("applied", "open"))
    answer(session, ThresholdChoice(50))
    assert not changes(session) and session.curve(session.now)[0][0] == 0


def test_a_spot_check_draws_only_the_models_changes_and_counts_only_clear_answers(reviewing):
    session = reviewing(learning=False)
    accept(session, COUNTRY)
    answer(session, CellAnswer(0, 0, "mine"))
    answer(session, SpotDraw())
    drawn = session.now.check
    assert drawn.population == len(set(drawn.repairs)) == len(changes(session)) - 1
    for repair, choice in zip(drawn.repairs, ["accept", "reject", "edit", "skip"], strict=False):
        answer(session, SpotAnswer(repair.row, repair.column, choice, "neither"))
    check = session.now.check
    assert (check.right, check.counted, check.waiting) == (1, 3, drawn.repairs[4])
