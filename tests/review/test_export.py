import random
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

import cellmend
from cellmend import InputError
from cellmend.review.cell_answers import CellAnswer, RowAnswer
from cellmend.review.export import Invocation, export
from cellmend.review.fix_answers import FixesAnswer, PartAnswer
from cellmend.review.settings import ThresholdChoice
from tests.orders import HEADER, orders, read_csv, save
from tests.review.answering import answer, changes

AWKWARD = ["", " ", "007", "=1+1", "'=1", "'", "1.50", "3/4/2026", "TRUE", "a,b\n", '"', "<blank>", "keep", "é", "-1"]


def any_answer(seen, chance):
    """An answer to what a page showed, often with a text that files get wrong, and the cells that it may change."""
    cells, text = seen.subject.cells, chance.choice(AWKWARD)
    cell, row, column = (
        cells.row(chance.randrange(cells.height), named=True),
        chance.randrange(600),
        chance.randrange(12),
    )
    names = seen.result.scan.names
    fix = {(row, names.index(name)) for row, name in cells.filter(key=cell["key"]).select("row", "column").rows()}
    part = PartAnswer(
        cell["key"],
        cell["row"],
        cell["column"],
        chance.choice(["cell", "change", "target"]),
        chance.choice(["accept", "reject", "edit"]),
        text,
    )
    return chance.choice([
        (FixesAnswer(chance.choice(["accept", "reject"]), (cell["key"],)), fix),
        (part, fix),
        (part, fix),
        (CellAnswer(row, column, text), {(row, column)}),
        (RowAnswer(cell["row"], {column: text}), {(cell["row"], column)}),
        (ThresholdChoice(chance.randrange(50, 101)), None),
    ])  # fmt: skip


@pytest.mark.parametrize("seed", range(2))
def test_steps_from_two_tabs_change_what_they_say_undo_exactly_and_are_repeated_by_the_command(
    reviewing, example, cli, seed
):
    session, chance = reviewing(cellmend.clean(example, chunk_rows=250)), random.Random(seed)
    tabs = [session.showing(), session.showing()]
    for _ in range(40):
        at, before = chance.randrange(2), changes(session)
        given, allowed = any_answer(tabs[at], chance)
        with suppress(InputError):
            entry, count = session.take(given, tabs[at].version)
            after = changes(session)
            moved = {cell for cell in before | after if before.get(cell) != after.get(cell)}
            assert len(moved) == count and (allowed is None or moved <= allowed)
            if chance.random() < 0.3:
                session.mark(entry.number, undone=True)
                assert changes(session) == before
        tabs[at] = session.showing()

    shown = changes(session)
    made = export(session.caught_up(), session.folder, Invocation(str(example)))
    assert len(session.now.entries) > 25 and changes(session) == shown
    expected = read_csv(example)
    for (row, column), text in shown.items():
        expected[row + 1][column] = text
    assert read_csv(Path(made.folder, "cleaned.csv")) == expected
    assert cli(*shlex.split(made.replay)[1:]).status == 0
    assert Path(made.folder, "again.cleaned.csv").read_bytes() == Path(made.folder, "cleaned.csv").read_bytes()

    session.close()
    assert changes(reviewing(session.first, learning=False)) == shown


def test_the_other_command_carries_the_answers_to_the_next_file(reviewing, tmp_path, cli):
    def table(seed):
        rows = orders(seed=seed)
        rows[20][2] = ""
        return rows

    session = reviewing(cellmend.clean(save(tmp_path / "orders.csv", HEADER, table(0))))
    typo = session.now.subject.cells.filter(row=90).row(0, named=True)
    answer(session, PartAnswer(typo["key"], 90, "depot", "change", "edit", "Annex"))
    answer(session, FixesAnswer("accept", section="open"))
    made = export(session.caught_up(), session.folder, Invocation("orders.csv"))
    shutil.move(save(Path("next.csv"), HEADER, table(1)[::-1]), "NEXT_TABLE")
    assert cli(*shlex.split(made.next_file)[1:], "-o", "next.csv").status == 0
    cleaned = [read_csv(Path("next.csv"))[200 - row][2] for row in (7, 90, 20)]
    assert cleaned == ["Thornfield Wharf", "Annex", orders(seed=1)[20][2]]


def test_an_earlier_export_is_never_overwritten(reviewing):
    session = reviewing()
    notes = Path(export(session.now, session.folder, Invocation("parcels.csv")).folder, "findings.csv")
    notes.write_text("my notes")
    assert Path(export(session.now, session.folder, Invocation("parcels.csv")).folder) != notes.parent
    assert notes.read_text() == "my notes"


def test_labels_brought_to_the_review_are_in_its_export(reviewing, orders_csv):
    session = reviewing(cellmend.clean(orders_csv, labels={4: {"status": "on hold"}}))
    answer(session, CellAnswer(5, 3, "lost"))
    made = Path(export(session.caught_up(), session.folder, Invocation("orders.csv")).folder)
    assert [line[4] for line in read_csv(made / "labels.csv")[1:]] == ["on hold", "lost"]
    assert [line[3] for line in read_csv(made / "cleaned.csv")[5:7]] == ["on hold", "lost"]
