from dataclasses import replace

import pytest

from cellmend import InputError
from cellmend.review.cell_answers import CellAnswer, RowAnswer
from cellmend.review.learning import AHEAD
from tests.review.answering import accept, answer, changes, fixes, reject, teach_bare_weights
from tests.review.parcels import COUNTRY, ROWS, SPACED, cleaned, parcels


def learned_weights(session):
    return [key for key in fixes(session) if "weight" in key]


def test_a_cell_that_was_changed_already_is_offered_what_is_learned_and_keeps_its_change_if_refused(
    reviewing, tmp_path
):
    rows = parcels()
    rows[30][4] += " "
    session = reviewing(cleaned(tmp_path / "padded.csv", rows))
    trimmed = changes(session)[30, 4]
    teach_bare_weights(session)
    assert session.now.subject.cells.filter(row=30, column="weight", section="open")["before"].item() == trimmed
    assert session.now.result.findings.filter(row=30, column="weight")["applied"].to_list() == [True]
    refused = reject(session, *learned_weights(session))
    assert changes(session)[30, 4] == trimmed
    session.mark(refused.number, undone=True)
    accept(session, *learned_weights(session))
    assert changes(session)[30, 4] == trimmed.removesuffix(" kg")


def test_undoing_the_labels_withdraws_the_fix_that_they_opened(reviewing):
    session = reviewing()
    start = fixes(session)
    for entry in teach_bare_weights(session).entries:
        session.mark(entry.number, undone=True)
    session.caught_up()
    assert fixes(session) == start


def test_a_change_that_the_model_comes_to_doubt_stays_until_its_restoring_is_accepted(reviewing, monkeypatch):
    session = reviewing()
    setup = session.first.model.setup
    blind = replace(setup, disabled=setup.disabled | {"text"})
    monkeypatch.setattr("cellmend.review.learning.retrain", lambda model, *_: model.with_setup(blind))
    answer(session, CellAnswer(0, 0, "P000"))
    session.caught_up()
    assert len(changes(session)) == fixes(session)["open/depot:restore"] == len(SPACED)
    accept(session, "open/depot:restore")
    assert not changes(session) and fixes(session, "rejected") == {"rejected/depot:spaces": len(SPACED)}


def test_the_respelling_within_a_rejected_suggestion_is_asked_about(reviewing, tmp_path):
    rows = parcels()
    rows[0][2] += " "
    session = reviewing(cleaned(tmp_path / "padded.csv", rows), learning=False)
    before = changes(session)
    reject(session, COUNTRY)
    assert changes(session) == before
    assert (0, 2) not in before and fixes(session)["open/country:respell"] == 1


def test_answering_fixes_needs_no_learning_and_skipping_never_runs_out_of_rows(reviewing):
    session = reviewing(learning=False)
    accept(session, COUNTRY)
    for _ in range(AHEAD + 2):
        answer(session, RowAnswer(session.now.next_row, {}))
    assert not session.now.learning and len(session.now.work.seen) == AHEAD + 2 < ROWS


def test_a_failure_to_learn_is_told_and_loses_no_step(reviewing, monkeypatch):
    def fail(*arguments):
        raise InputError("out of luck")

    session = reviewing()
    with monkeypatch.context() as patch:
        patch.setattr("cellmend.review.learning.learn", fail)
        answer(session, CellAnswer(0, 0, "one"))
        with pytest.raises(InputError, match="out of luck"):
            session.caught_up()
    answer(session, CellAnswer(1, 0, "two"))
    assert len(session.caught_up().proposals.examination.model.labels) == 2
