import pytest

from cellmend import Decision, InputError
from cellmend.review.cell_answers import CellAnswer
from cellmend.review.fix_answers import FixesAnswer, PartAnswer
from cellmend.review.session import StaleError
from tests.review.answering import accept, answer, changes, fixes, reject, teach_bare_weights
from tests.review.parcels import COUNTRY, DOTTED, SPACED, SPACES, SWAP, SWAPPED, UNKNOWN, WORDY, cleaned, parcels


def test_rejecting_an_applied_fix_puts_its_cells_back_and_it_can_be_accepted_again(reviewing):
    session = reviewing(learning=False)
    start = changes(session)
    reject(session, SPACES)
    assert not changes(session) and session.now.work.policy.answers.rejected == {"depot:spaces"}
    assert fixes(session, "rejected") == {"rejected/depot:spaces": len(SPACED)} and SPACES not in fixes(session)
    accept(session, "rejected/depot:spaces")
    assert changes(session) == start and session.now.work.policy.answers.accepted == {"depot:spaces"}


def test_a_spelling_that_is_taken_out_is_remembered_by_value_and_a_single_cell_is_not(reviewing):
    session = reviewing(learning=False)
    answer(session, PartAnswer(COUNTRY, WORDY[0], "country", "change", "reject"))
    answer(session, PartAnswer(COUNTRY, DOTTED[0], "country", "cell", "reject"))
    assert session.now.work.policy.decisions == (Decision("country", "US of A"),)
    assert fixes(session)[COUNTRY] == len(DOTTED) - 1


def test_the_cells_of_a_moved_row_are_answered_together(reviewing):
    session = reviewing(learning=False)
    answer(session, PartAnswer(SWAP, SWAPPED[0], "first", "cell", "accept"))
    assert {(SWAPPED[0], 5), (SWAPPED[0], 6)} <= changes(session).keys()
    answer(session, CellAnswer(SWAPPED[1], 5, "Okafor"))
    assert SWAP not in fixes(session), "half of a swap is not offered"


def test_a_suspected_cell_can_be_kept_or_edited_but_not_accepted(reviewing):
    session, key = reviewing(learning=False), "suspected/score"
    with pytest.raises(InputError, match="no fix to accept"):
        accept(session, key)
    kept = reject(session, key)
    assert not fixes(session, "suspected") and session.now.work.policy.decisions == (Decision("score", "x%"),)
    assert fixes(session, "rejected") == {"rejected/score": 1}
    session.mark(kept.number, undone=True)
    answer(session, PartAnswer(key, UNKNOWN, "score", "change", "edit", "5%"))
    assert changes(session)[UNKNOWN, 3] == "5%"


def test_a_change_that_cannot_be_written_is_never_accepted_even_after_it_was_rejected(reviewing, tmp_path):
    rows = parcels()
    rows[SWAPPED[0]].pop()
    session = reviewing(cleaned(tmp_path / "short.csv", rows, reject="swap"), learning=False)
    with pytest.raises(InputError, match="the line ends before this field"):
        accept(session, "rejected/swap")


def test_an_answer_makes_the_changes_that_were_shown_whatever_was_learned_since(reviewing):
    session, rows = reviewing(), parcels()
    teach_bare_weights(session)
    seen = session.showing()
    keys = tuple(seen.subject.section("open").filter(column="weight")["key"])
    for row in range(3):
        answer(session, CellAnswer(row, 4, rows[row][4].replace(" ", "")))
    assert session.caught_up().subject.cells.filter(row=9, column="weight")["suggestion"].item() == "19.1kg"
    session.take(FixesAnswer("accept", keys), seen.version)
    assert [changes(session)[row, 4] for row in range(3, len(rows))] == [row[4].removesuffix(" kg") for row in rows[3:]]


def test_an_answer_is_refused_if_one_of_its_cells_was_decided_meanwhile(reviewing):
    session = reviewing(learning=False)
    seen = session.showing().version
    answer(session, PartAnswer(COUNTRY, DOTTED[0], "country", "cell", "reject"))
    with pytest.raises(StaleError):
        session.take(FixesAnswer("accept", (COUNTRY,)), seen)
    session.take(FixesAnswer("accept", (SWAP,)), seen)
    assert session.now.steps == (1, 2)
