"""A review in progress: steps go to disk at once, and the model learns from them behind the page."""

import gc
import logging
import threading
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import polars as pl

from cellmend.api import Result
from cellmend.errors import InputError, first_line
from cellmend.report import Subject
from cellmend.review.carrying import Carrier
from cellmend.review.columns import ColumnContents
from cellmend.review.journal import Journal, JournalEntry, SavedExport
from cellmend.review.learning import ModelProposals
from cellmend.review.rows import RowIndex
from cellmend.review.rulings import NO_RULINGS, VALUE
from cellmend.review.snapshot import Snapshot
from cellmend.review.state import TableState
from cellmend.review.steps import ReviewStep, Work
from cellmend.table import CELL

# Snapshots that are kept after they were shown. An answer to an older page is refused.
REMEMBERED = 16
# A wait without an end would not hear Ctrl+C, whose handler polars replaces.
WAKE_SECONDS = 0.2
# The slider's range in percent. Below it a change is more likely wrong than right.
LOWEST, HIGHEST = 50, 100


class StaleError(InputError):
    """An answer to a page that no longer shows how things stand."""


@dataclass(frozen=True, eq=False)
class ShownState:
    """The parts of a snapshot that an answer refers to. They hold no model, which is large."""

    subject: Subject
    state: TableState
    work: Work


class PageAnswer(Protocol):
    def step(self, session: "Session", shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        """The step that this answer makes, and its rulings on the cells as they were `shown`."""


class Session:
    """`first` is the table cleaned with the labels and decisions that the user brought. Steps come on top of those."""

    def __init__(self, first: Result, folder: Path) -> None:
        self.first, self.scan, self.folder, self.rows = first, first.scan, folder.absolute(), RowIndex.of(first.scan)
        self._start = Work(first.examination.labels, replace(first.policy, answers=first.answers)).after(())
        self._proposals = ModelProposals.of(first, first.examination, self._start)
        self._decided_at = lru_cache(4)(lambda confidence: first.at(confidence).decided)
        self._changed = threading.Condition()
        self._shown: dict[int, ShownState] = {}
        self._closed = False
        self.contents: dict[Hashable, ColumnContents] = {}  # Those shown so far, by their column and its type.
        carrier = Carrier(first, self._proposals, self.rows.table)
        self._journal = Journal(folder, self.rows.fingerprint(), carrier.rulings)
        if not self._journal.entries and (carried := carrier.step(self._journal.earlier_steps())):
            self._journal.add(carried, carrier.rulings(carried))
        self.now = Snapshot(0, proposals=self._proposals, **self._standing())

    def take(self, answer: PageAnswer, version: int, tab: str = "") -> tuple[JournalEntry, int]:
        """Record an answer to the page that showed this `version`. Gives its entry, and how many cells it changed."""
        with self._changed:
            if (shown := self._shown.get(version)) is None:
                raise StaleError("this page was out of date; look again")
            step, rulings = answer.step(self, shown)
            held = shown.state.of(rulings)
            if shown.state is not self.now.state and not held.equals(self.now.state.of(rulings)):
                raise StaleError("another tab has decided this since it was shown, and that answer stands")
            rulings = rulings.with_columns(before=pl.coalesce(held["text"], VALUE))
            return self._taken(self._journal.add(replace(step, tab=tab), rulings))

    def mark(self, number: int, undone: bool) -> tuple[JournalEntry, int]:
        """Undo a step, or do it again."""
        with self._changed:
            entry = next((entry for entry in self.now.entries if entry.number == number), None)
            if entry is None:
                raise InputError(f"there is no step {number}; reload the page")
            if entry.undone == undone:
                raise StaleError(f"another tab has {'undone' if undone else 'redone'} that step already")
            return self._taken(self._journal.mark(entry, undone))

    def _taken(self, entry: JournalEntry) -> tuple[JournalEntry, int]:
        before = self.now.state
        self._publish(**self._standing(), failure=None)
        return entry, self.now.state.differences(before)

    def _standing(self) -> dict[str, Any]:
        """The parts of a snapshot that follow from the journal alone."""
        done = [entry for entry in self._journal.entries if not entry.undone]
        work, parts = self._start.after(entry.step for entry in done), [entry.rulings for entry in done]
        steps = np.repeat(np.array([entry.number for entry in done], np.int64), [part.height for part in parts])
        rulings = pl.concat([NO_RULINGS, *parts], rechunk=True).with_columns(step=steps)
        state = TableState(self._decided_at(work.policy.min_confidence), rulings)
        if work.labels:  # A label no longer holds once a later step has given its cell another text.
            named = state.accepted.filter(pl.col("row").is_in([label.row for label in work.labels]))
            texts = {(row, column): text for row, column, text in named.select(*CELL, "suggestion").rows()}
            names = self.scan.names
            labels = [
                each for each in work.labels if texts.get((each.row, names[each.column]), each.truth) == each.truth
            ]
            work = replace(work, labels=tuple(labels))
        return {"entries": self._journal.entries, "work": work, "state": state}

    def showing(self) -> Snapshot:
        """The present, kept so that an answer is about the cells that the user saw and no others."""
        now = self.now
        shown = ShownState(now.subject, now.state, now.work)
        with self._changed:
            self._shown[now.version] = shown
            self._shown = dict(list(self._shown.items())[-REMEMBERED:])
        return now

    def curve(self, now: Snapshot) -> list[tuple[int, float]]:
        """For each place of the slider: the cells that would be changed, and how many are expected to be wrong."""
        changes = TableState(self._decided_at(LOWEST / 100), now.state.rulings).changes
        confidence, unasked = changes["confidence"].to_numpy(), (changes["status"] == "applied").to_numpy()
        kept = (~unasked | (confidence >= percent / 100) for percent in range(LOWEST, HIGHEST + 1))
        return [(int(each.sum()), float((1 - confidence[each]).sum())) for each in kept]

    @property
    def export(self) -> SavedExport | None:
        """The last export of this table, unless its folder is gone."""
        last = self._journal.export
        return last if last and Path(last.folder).is_dir() else None

    def exported(self, export: SavedExport) -> None:
        with self._changed:
            self._journal.exported(export)
            self._publish()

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

    def _publish(self, **changes: Any) -> None:
        with self._changed:
            self.now = replace(self.now, version=self.now.version + 1, **changes)
            self._changed.notify_all()

    def keep_learning(self) -> None:
        """Learn until the review is closed. Steps that arrive during one round are all learned in the next."""
        while True:
            with self._changed:
                while not (self._closed or self.now.learning):
                    self._changed.wait(WAKE_SECONDS)
                if self._closed:
                    return
                work = self.now.work
            try:
                gc.collect()  # Drawn pages leave cycles that hold earlier models, which are large.
                self._publish(proposals=self._proposals.after(self.first, work))
            except Exception as error:  # The steps are safe on disk, and the page must say so instead of spinning.
                logging.getLogger(__name__).error("learning failed", exc_info=not isinstance(error, InputError))
                self._publish(failure=first_line(error))
