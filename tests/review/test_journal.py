import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

import cellmend
from cellmend import Decision, InputError
from cellmend.decide import Answers
from cellmend.review.cell_answers import CellAnswer
from cellmend.review.fix_answers import PartAnswer
from cellmend.review.journal import FILE, VERSION, Journal
from cellmend.review.rulings import gathered
from cellmend.review.steps import ReviewStep
from cellmend.table import Label
from tests.orders import save
from tests.review.answering import accept, answer, changes, fixes, reject
from tests.review.parcels import COUNTRY, DOTTED, HEADER, ROWS, SCORE, SMUDGED, SPACES, WORDY, cleaned, parcels

RELEASED = Path(__file__).parents[1] / "released/0.1.0"
STEP = ReviewStep(
    "decided", "Kept", (Label(3, 1, "a\r\n\0", ""),), (Decision("", "é", None, False, ""),), Answers.of("a", "b")
)
RULINGS = gathered([pl.DataFrame({"row": [3], "column": [""], "suggestion": ["a\r\n\0"]})])


def journal_in(folder):
    return closing(Journal(folder, "one", migrate=lambda *_: pytest.fail("nothing is of an earlier format")))


def test_steps_come_back_exactly_and_undone_ones_stay_undone(tmp_path):
    with journal_in(tmp_path) as journal:
        journal.mark(journal.add(STEP, RULINGS), undone=True)
        journal.add(STEP, RULINGS.clear())
    with journal_in(tmp_path) as journal:
        assert [(entry.step, entry.undone) for entry in journal.entries] == [(STEP, True), (STEP, False)]
        assert journal.entries[0].rulings.equals(RULINGS) and journal.entries[1].rulings.is_empty()


def test_a_review_from_the_first_release_opens_whole_and_opens_the_same_again(reviewing, tmp_path):
    folder = shutil.copytree(RELEASED / "orders.review", tmp_path / "orders.review")
    with closing(sqlite3.connect(folder / FILE)) as link:
        stored = link.execute("select step ->> 'summary', undone from steps order by number").fetchall()
    first = cellmend.clean(RELEASED / "orders.csv")
    session = reviewing(first, folder=folder)
    now, made = session.caught_up(), changes(session)
    assert [(entry.step.summary, entry.undone) for entry in now.entries] == stored and len(stored) == 16
    assert len(now.work.labels) == 13 and all(made[label.row, label.column] == label.truth for label in now.work.labels)
    assert (made[361, 4], made[599, 5]) == ("Knoxville", "OR"), "the later of two steps stands"
    assert len(now.work.policy.decisions) == 11 and (len(now.check.repairs), now.check.population) == (30, 44)
    assert now.check.results[Label(361, 4, "Knoxvlle", "Knoxville")] is True

    session.mark(4, undone=False)
    assert changes(session)[175, 3] == changes(session)[333, 3] == "04101"
    session.mark(3, undone=True)
    assert changes(session)[361, 4] == "My value"
    made = changes(session)
    session.close()
    assert changes(reviewing(first, learning=False, folder=folder)) == made


def test_a_first_format_decision_covers_the_cells_that_it_did_not_label(reviewing, tmp_path):
    first = cleaned(tmp_path / "parcels.csv")
    session = reviewing(first, learning=False)
    session.close()
    (tmp_path / "old").mkdir()
    step = """{"kind": "decided", "summary": "Changed",
        "labels": [{"row": 0, "column": 2, "value": "U.S.", "truth": "US"}],
        "decisions": [{"column": "country", "value": "U.S.", "replacement": "US"}]}"""
    with closing(sqlite3.connect(tmp_path / "old" / FILE)) as link, link:
        link.execute("create table steps (number integer primary key, fingerprint text, step text, undone integer)")
        link.execute("insert into steps values (1, ?, ?, 0)", [session.rows.fingerprint(), step])
        link.execute("pragma user_version = 1")
    made = changes(reviewing(first, learning=False, folder=tmp_path / "old"))
    assert {row: text for (row, column), text in made.items() if column == 2} == dict.fromkeys(DOTTED, "US")


def test_a_second_review_of_the_same_folder_is_refused(tmp_path):
    with journal_in(tmp_path), pytest.raises(InputError, match="in use by another review"):
        journal_in(tmp_path)


def test_a_newer_damaged_or_foreign_file_is_refused_and_left_as_it_is(tmp_path):
    with journal_in(tmp_path) as journal:
        journal.add(STEP, RULINGS)
    for change, words in [
        ("update steps set rulings = x'00ff'", "damaged"),
        (f"pragma user_version = {VERSION + 1}", "newer"),
    ]:
        with closing(sqlite3.connect(tmp_path / FILE)) as link, link:
            link.execute(change)
        with pytest.raises(InputError, match=words):
            journal_in(tmp_path)
    (tmp_path / FILE).write_text("shopping list")
    with pytest.raises(InputError, match="cannot be used"):
        journal_in(tmp_path)
    assert (tmp_path / FILE).read_text() == "shopping list"


def test_the_next_file_inherits_answers_and_decisions_but_no_labels_by_row(reviewing, tmp_path):
    path = tmp_path / "parcels.csv"
    first = reviewing(learning=False)
    answer(first, PartAnswer(COUNTRY, WORDY[0], "country", "change", "reject"))
    answer(first, PartAnswer(SCORE, SMUDGED[0], "score", "change", "edit", "98%"))
    accept(first, COUNTRY), reject(first, SPACES), answer(first, CellAnswer(0, 0, "mine"))
    first.close()

    following = reviewing(cleaned(path, parcels()[::-1]), learning=False)
    expected = {(ROWS - 1 - row, 2): "USA" for row in DOTTED} | {(ROWS - 1 - row, 3): "98%" for row in SMUDGED}
    assert changes(following) == expected and not following.now.work.labels and COUNTRY not in fixes(following)
    following.close()

    unrelated = reviewing(cleaned(save(path, ["ticket", *HEADER[1:]], parcels())), learning=False)
    assert not unrelated.now.entries
    unrelated.close()

    assert changes(reviewing(cleaned(path, parcels()), learning=False)) == changes(first)
