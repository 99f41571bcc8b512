"""Count the answers that it takes to finish a review, for a user who knows the truth.

    python benchmarks/review_answers.py FOLDER...

Each folder holds dirty.csv and clean.csv. The user first teaches rows while a column is largely wrong with no right
fix on offer. Then they answer each open fix, and last they undo the applied changes to correct cells. Every click that
decides something counts as an answer. Each table is reviewed twice: one fix at a time, and then with the fixes that
make a single change, which the list shows whole, ticked and answered a page at a time. Ticks are counted apart.
"""

import argparse
import tempfile
import threading
from itertools import product
from pathlib import Path

import polars as pl

import cellmend
from cellmend.review.cell_answers import RowAnswer
from cellmend.review.fix_answers import FixesAnswer, PartAnswer
from cellmend.review.session import Session
from cellmend.review.views import FIXES

# A row is taught while this share of a column is wrong and not on offer, up to so many rows.
LARGELY, MOST_TAUGHT = 0.2, 5
# A change is taken out of a fix, at the cost of an answer, for each so many right cells that the fix then repairs.
WORTH_AN_ANSWER = 10


class User:
    def __init__(self, session, dirty, clean, ticking):
        self.session, self.dirty, self.clean, self.ticking, self.ticked = session, dirty, clean, ticking, 0

    def answer(self, given):
        self.session.take(given, self.session.showing().version)
        self.session.caught_up()

    def cells(self):
        """Those of every fix, and whether each suggestion is `right`, or `harms` a correct cell."""
        cells, names = self.session.now.subject.cells, self.session.scan.names
        truths = [self.clean[row, names.index(name)] for row, name in cells.select("row", "column").rows()]
        truth = pl.lit(pl.Series(truths, dtype=pl.String))
        right = pl.col("suggestion").eq_missing(truth)
        return cells.with_columns(right=right, harms=(pl.col("before") == truth) & ~right)

    def table(self):
        table = self.dirty.copy()
        for row, column, text in self.session.now.result.edits.rows():
            table[row, column] = text
        return table

    def teach(self):
        for _ in range(MOST_TAUGHT):
            wrong, names = self.table() != self.clean, self.session.scan.names
            for row, name in self.cells().filter("right", section="open").select("row", "column").rows():
                wrong[row, names.index(name)] = False
            if wrong.mean(0).max() < LARGELY:
                return
            row = self.session.now.next_row
            self.answer(RowAnswer(row, dict(enumerate(self.clean[row]))))

    def settle(self, key):
        """Take out the changes that harm and keep the rest, or reject the fix if that is not worth it."""
        cells = self.cells().filter(key=key)
        harmful = cells.filter("harms").unique(["column", "before", "suggestion"], maintain_order=True)
        kept = cells.join(harmful, on=["column", "before", "suggestion"], how="anti")
        if kept["right"].sum() < max(WORTH_AN_ANSWER * harmful.height, 1):
            self.answer(FixesAnswer("reject", (key,)))
            return
        for row, column in harmful.select("row", "column").rows():
            self.answer(PartAnswer(key, row, column, "change", "reject"))
        if key.startswith("open"):
            self.answer(FixesAnswer("accept", (key,)))

    def tick(self):
        """Answer together the fixes of a single change on the list's first page. Says whether there were several."""
        listed = self.session.now.subject.section("open").head(FIXES).filter(pl.col("examples").list.len() == 1)
        if listed.height < 2:
            return False
        cells = self.cells().filter(pl.col("key").is_in(listed["key"].implode()))
        fixes = cells.group_by("key").agg(good=pl.col("right").any() & ~pl.col("harms").any())
        for choice, good in (("accept", True), ("reject", False)):
            if keys := tuple(fixes.filter(good=good)["key"]):
                self.answer(FixesAnswer(choice, keys))
        self.ticked += fixes.height
        return True

    def finish(self):
        self.teach()
        while True:
            keys = [
                *self.session.now.subject.section("open")["key"],
                *self.cells().filter("harms", section="applied")["key"],
            ]
            if not keys:
                return
            if not (self.ticking and self.tick()):
                self.settle(keys[0])


def measure(folder, ticking):
    dirty, clean = (
        pl.read_csv(folder / name, infer_schema=False).fill_null("").to_numpy() for name in ("dirty.csv", "clean.csv")
    )
    with tempfile.TemporaryDirectory() as kept:
        session = Session(cellmend.clean(folder / "dirty.csv"), Path(kept))
        threading.Thread(target=session.keep_learning, daemon=True).start()
        user = User(session, dirty, clean, ticking)
        user.finish()
        session.close()
    table, now, errors = user.table(), session.now, dirty != clean
    print(
        f"{folder.name}: {len(now.entries)} answers, {len(now.work.taught)} of them rows taught; {user.ticked} ticked; "
        f"{(errors & (table == clean)).sum():,} of {errors.sum():,} errors fixed; "
        f"{(~errors & (table != clean)).sum():,} correct cells changed",
        flush=True,
    )
    return now


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--steps", action="store_true", help="list every step")
    arguments = parser.parse_args()
    for folder, ticking in product(arguments.folders, (False, True)):
        entries = measure(folder, ticking).entries
        for entry in entries if arguments.steps else ():
            print(f"    {entry.step.summary}")


if __name__ == "__main__":
    main()
