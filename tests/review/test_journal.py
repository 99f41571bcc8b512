import sqlite3
from contextlib import closing

import pytest

from cellmend import Decision, InputError
from cellmend.review.journal import FILE, Journal
from cellmend.review.steps import Step
from cellmend.table import Label
from tests.orders import HEADER, orders, repairs, save

STEP = Step("decided", "Kept", (Label(3, 1, "a\r\n\0", ""),), (Decision("", "é", None, False, ""),))


def test_steps_come_back_exactly_and_undone_ones_stay_undone(tmp_path):
    with closing(Journal(tmp_path, "one")) as journal:
        journal.mark(journal.add(STEP).number, undone=True)
        journal.add(STEP)
    with closing(Journal(tmp_path, "one")) as journal:
        assert [(entry.step, entry.undone) for entry in journal.entries] == [(STEP, True), (STEP, False)]


def test_the_first_format_still_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as link:
        link.executescript("""
            create table steps (number integer primary key, fingerprint text, step text, undone integer);
            insert into steps values (1, 'one', '{"kind": "decided", "summary": "Changed",
                "labels": [{"row": 3, "column": 1, "value": "a", "truth": "b"}],
                "decisions": [{"column": "c", "value": "a", "replacement": "b"}]}', 0);
            pragma user_version = 1""")
    with closing(Journal(tmp_path, "one")) as journal:
        assert journal.entries[0].step == Step("decided", "Changed", (Label(3, 1, "a", "b"),), (Decision(*"cab"),))


def test_a_second_review_of_the_same_folder_is_refused(tmp_path):
    with closing(Journal(tmp_path, "one")), pytest.raises(InputError, match="in use by another review"):
        Journal(tmp_path, "one")


def test_a_newer_or_foreign_file_is_refused_and_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as link:
        link.execute("pragma user_version = 2")
    with pytest.raises(InputError, match="newer cellmend"):
        Journal(tmp_path, "one")
    (tmp_path / FILE).write_text("shopping list")
    with pytest.raises(InputError, match="cannot be used"):
        Journal(tmp_path, "one")
    assert (tmp_path / FILE).read_text() == "shopping list"


def test_the_next_file_inherits_decisions_by_value_but_no_labels_by_row(reviewing, orders_csv):
    first = reviewing(orders_csv, learning=False)
    first.record(
        Step("decided", "", (Label(90, 2, "Milbrook Yard", "Annex"),), (Decision("depot", "Milbrook Yard", "Annex"),))
    )
    first.close()

    following = reviewing(save(orders_csv, HEADER, orders()[::-1]), learning=False)
    assert not following.now.work.labels
    assert (109, "depot", "Milbrook Yard", "Annex") in repairs(following.now.result)
    following.close()

    unrelated = reviewing(save(orders_csv, ["ticket", *HEADER[1:]], orders()), learning=False)
    assert not unrelated.now.work.policy.decisions
    unrelated.close()

    assert len(reviewing(save(orders_csv, HEADER, orders()), learning=False).now.work.labels) == 1
