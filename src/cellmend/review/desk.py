"""A review in progress: steps go to disk at once, and the model learns from them behind the page."""

import gc
import logging
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from cellmend.api import Result
from cellmend.errors import InputError, first_line
from cellmend.review.journal import Entry, Journal
from cellmend.review.learning import effect_of, learn, rows_to_teach
from cellmend.review.sheet import Sheet
from cellmend.review.snapshot import Snapshot
from cellmend.review.steps import Step, Work
from cellmend.wording import counted

# Lists of findings that are kept after they were shown. A page that is older is asked to look again.
REMEMBERED = 16
# The next row to teach is better for having the last answer behind it, which on a small table is worth a short wait.
SMALL_CELLS, PATIENCE_SECONDS = 50_000, 0.6
# A wait without an end would not hear Ctrl+C, whose handler polars replaces.
WAKE_SECONDS = 0.2


class StaleError(InputError):
    """An answer to a page that no longer shows how things stand."""


class Review:
    """`first` is the table cleaned with the labels and decisions that the user brought. Steps come on top of those."""

    def __init__(self, first: Result, folder: Path) -> None:
        self.scan, self.folder, self.sheet = first.scan, folder, Sheet.of(first.scan)
        self._start = Work(first.examination.labels, first.policy).after(())
        self._journal = Journal(folder, self.sheet.fingerprint())
        self._changed = threading.Condition()
        self._shown: dict[int, pl.DataFrame] = {}
        self._closed = False
        if not self._journal.entries:
            self._carry_over()
        work = self._work()
        examination = first.examination if work.teaches_as(self._start) else learn(first.examination, work)
        self.now = Snapshot(0, self._journal.entries, work, work, examination, rows_to_teach(examination, work))

    def _carry_over(self) -> None:
        # Decisions that the user brought by name outrank those that were merely left in the folder.
        brought = {(d.column, d.value) for d in self._start.policy.decisions}
        earlier = self._journal.earlier_decisions()
        if kept := tuple(d for d in earlier if (d.column, d.value) not in brought):
            summary = f"Carried over {counted(len(kept), 'decision')} from earlier tables"
            self._journal.add(Step("carried", summary, decisions=kept))

    def record(self, step: Step) -> Entry:
        with self._changed:
            return self._taken(self._journal.add(step))

    def mark(self, number: int, undone: bool) -> Entry:
        with self._changed:
            return self._taken(self._journal.mark(number, undone))

    def _taken(self, entry: Entry) -> Entry:
        self._publish(work=self._work(), entries=self._journal.entries, failure=None)
        return entry

    def showing(self, snapshot: Snapshot) -> None:
        """Keep the findings on a page, so that an answer is about the cells that the user saw and no others."""
        findings = snapshot.open
        with self._changed:
            self._shown[snapshot.version] = findings
            self._shown = dict(list(self._shown.items())[-REMEMBERED:])

    def shown(self, version: int) -> pl.DataFrame:
        if (findings := self._shown.get(version)) is None:
            raise StaleError("this page was out of date, so nothing was decided; look again")
        return findings

    def fresh(self) -> Snapshot:
        """The present, after a moment for the model to learn if the table is small enough for that to do."""
        if len(self.scan) * len(self.scan.names) <= SMALL_CELLS:
            with self._changed:
                self._changed.wait_for(lambda: not self.now.learning, PATIENCE_SECONDS)
        return self.now

    def caught_up(self) -> Snapshot:
        """Wait until the model has learned from every step."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not self.now.learning)
            now = self.now
        if now.learning or now.failure:
            raise InputError(f"the model has not learned from your last steps: {now.failure or 'the review was ended'}")
        return now

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._journal.close()
            self._changed.notify_all()

    def _work(self) -> Work:
        return self._start.after(entry.step for entry in self._journal.entries if not entry.undone)

    def _publish(self, **changes: Any) -> None:
        with self._changed:
            self.now = replace(self.now, version=self.now.version + 1, **changes)
            self._changed.notify_all()

    def keep_learning(self) -> None:
        """Learn until the review is closed. Steps that arrive during one round are all learned in the next."""
        while True:
            with self._changed:
                while not (self._closed or self.now.learning or self._out_of_rows()):
                    self._changed.wait(WAKE_SECONDS)
                if self._closed:
                    return
                now = self.now
            try:
                self._learn(now)
            except Exception as error:  # The steps are safe on disk, and the page must say so instead of spinning.
                logging.getLogger(__name__).error("learning failed", exc_info=not isinstance(error, InputError))
                self._publish(failure=first_line(error))

    def _out_of_rows(self) -> bool:
        """Skipping rows teaches nothing, but uses up those that were chosen."""
        now = self.now
        return not now.failure and now.next_row is None and now.work.seen != now.learned.seen

    def _learn(self, now: Snapshot) -> None:
        work, examination, effects = now.work, now.examination, now.effects
        if now.learning:
            gc.collect()  # Drawn pages leave cycles that hold earlier models, which are large.
            examination = learn(examination, work)
            effects += (effect_of(now.examination, examination, work, len(work.taught) - len(now.learned.taught)),)
        self._publish(learned=work, examination=examination, effects=effects, queue=rows_to_teach(examination, work))
