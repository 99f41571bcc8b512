import random
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from cellmend import Decision, InputError
from cellmend.review.answers import Correct, Decide, Teach, Threshold
from cellmend.review.export import Invocation, export
from cellmend.review.steps import Step
from tests.orders import HEADER, orders, read_csv, save

AWKWARD = ["", " ", "007", "=1+1", "'=1", "'", "1.50", "3/4/2026", "TRUE", "a,b\n", '"', "<blank>", "keep", "é", "-1"]


def wander(review, chance):
    """One answer of any kind, often with a text that files and spreadsheets get wrong."""
    now = review.now
    review.showing(now)
    group, text = now.groups.row(chance.randrange(now.groups.height), named=True), chance.choice(AWKWARD)
    respelt = f"0{group['suggestion']}" if chance.random() < 0.5 else text
    given = chance.choice([
        Decide(now.version, group["key"], chance.choice(["accept", "reject"])),
        Decide(now.version, group["key"], "edit", respelt),
        Decide(now.version, group["key"], "edit", text, group["row"]),
        Correct(chance.randrange(600), chance.randrange(12), text),
        Teach(chance.randrange(600), {chance.randrange(12): text}),
        Threshold(chance.randrange(50, 101)),
    ])  # fmt: skip
    with suppress(InputError):
        entry = review.record(given.step(review))
        review.mark(entry.number, undone=chance.random() < 0.15)


@pytest.mark.parametrize("seed", range(3))
def test_whatever_the_user_did_the_command_repeats_the_export(reviewing, example, cli, seed):
    review, chance = reviewing(example, chunk_rows=250), random.Random(seed)
    for _ in range(25):
        wander(review, chance)
    made = export(review.caught_up(), review.folder, Invocation(str(example)))
    assert cli(*shlex.split(made.replay)[1:], "-o", "again.csv", "--findings", "findings.csv").status == 0
    assert read_csv(Path("findings.csv")) == read_csv(made.folder / "findings.csv")
    assert Path("again.csv").read_bytes() == (made.folder / "cleaned.csv").read_bytes()


def test_the_other_command_carries_the_work_to_the_next_file(reviewing, orders_csv, cli):
    review = reviewing(orders_csv)
    review.record(Step("decided", "", decisions=(Decision("depot", "Milbrook Yard", "Annex"),)))
    made = export(review.caught_up(), review.folder, Invocation("orders.csv"))
    shutil.move(save(Path("next.csv"), HEADER, orders(seed=1)[::-1]), "NEXT_TABLE")
    assert cli(*shlex.split(made.next_file)[1:], "-o", "next.csv").status == 0
    assert [read_csv(Path("next.csv"))[200 - row][2] for row in (7, 90)] == ["Thornfield Wharf", "Annex"]


def test_an_earlier_export_is_never_overwritten(reviewing, orders_csv):
    review = reviewing(orders_csv)
    first = export(review.now, review.folder, Invocation("orders.csv"))
    (first.folder / "findings.csv").write_text("my notes")
    second = export(review.now, review.folder, Invocation("orders.csv"))
    assert second.folder != first.folder and (first.folder / "findings.csv").read_text() == "my notes"


def test_labels_brought_to_the_review_are_in_its_export(reviewing, orders_csv):
    review = reviewing(orders_csv, labels={4: {"status": "on hold"}})
    review.record(Correct(5, 3, "lost").step(review))
    made = export(review.caught_up(), review.folder, Invocation("orders.csv"))
    assert [line[4] for line in read_csv(made.folder / "labels.csv")[1:]] == ["on hold", "lost"]
