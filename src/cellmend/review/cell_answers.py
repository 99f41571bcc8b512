"""Answers that give cells their true text, as the page sends them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

import numpy as np
import polars as pl

from cellmend.decide.suspects import values_at
from cellmend.errors import InputError, shown
from cellmend.labels.checked import UNKNOWN
from cellmend.review.rulings import NO_RULINGS, labelling
from cellmend.review.session import Session, ShownState, StaleError
from cellmend.review.steps import ReviewStep
from cellmend.table import Label, Labels
from cellmend.wording import counted


@dataclass(frozen=True)
class RowAnswer:
    """The true text of a row's cells by position, and how many more the user is `unsure` of. Without any, a skip."""

    row: int
    truths: dict[int, str]
    unsure: int = 0
    surprising: bool = False

    def step(self, session: Session, shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        session.rows.position(self.row)
        place = session.rows.places[self.row]
        if self.row in session.now.work.seen - shown.work.seen:
            raise StaleError(f"another tab has answered {place} since it was shown, and that answer stands")
        if not self.truths:
            summary = f"Not sure of any cell in {place}" if self.unsure else f"Skipped {place}"
            return ReviewStep("skipped", summary, row=self.row), NO_RULINGS
        labels = labels_of(session, [(self.row, column, text) for column, text in self.truths.items()])
        wrong = sum(label.wrong for label in labels)
        parts = (wrong and counted(wrong, "correction"), self.unsure and f"not sure of {counted(self.unsure, 'cell')}")
        summary = f"Checked {place}: {', '.join(part for part in parts if part) or 'nothing wrong'}"
        step = ReviewStep("taught", summary, labels, row=self.row, surprising=self.surprising)
        return step, labelling(labels, session.rows.table, session.scan.source)


@dataclass(frozen=True)
class CellAnswer:
    """The true text of any one cell."""

    row: int
    column: int
    text: str

    def step(self, session: Session, shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        labels = labels_of(session, [(self.row, self.column, self.text)])
        verb = "Corrected" if labels[0].wrong else "Confirmed the original in"
        summary = f"{verb} {session.scan.names[self.column]}, {session.rows.places[self.row]}"
        return ReviewStep("corrected", summary, labels), labelling(labels, session.rows.table, session.scan.source)


@dataclass(frozen=True)
class SpotAnswer:
    """About one change of the spot check."""

    row: int
    column: int
    choice: Literal["accept", "reject", "edit", "skip"]
    text: str = ""

    def step(self, session: Session, shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        check = session.now.check
        drawn = check.repairs if check else ()
        repair = next((each for each in drawn if (each.row, each.column) == (self.row, self.column)), None)
        if check is None or repair is None:
            raise StaleError("that change is not in the spot check; look again")
        if repair in check.results:
            raise StaleError("that cell has been decided since it was drawn, and that answer stands")
        where = f"{session.scan.names[self.column]}, {session.rows.places[self.row]}"
        if self.choice == "skip":
            return ReviewStep("judged", f"Could not judge the change in {where}", repairs=(repair,)), NO_RULINGS
        truth = {"accept": repair.truth, "reject": repair.value, "edit": self.text}[self.choice]
        step, rulings = CellAnswer(self.row, self.column, truth).step(session, shown)
        summary = f"Judged the change in {where} {'right' if step.labels[0] == repair else 'wrong'}"
        return replace(step, kind="judged", summary=summary, repairs=(repair,)), rulings


def labels_of(session: Session, truths: Sequence[tuple[int, int, str]]) -> Labels:
    """Labels for cells given by row, column and text, spelt as the source would. Refused if one cannot be written."""
    source, rows = session.scan.source, session.rows
    for row, column, _ in truths:
        rows.position(row)
        if not 0 <= column < len(source.names) or column in source.opaque:
            raise InputError(f"column {column} holds no text to correct; reload the page")
    cells = pl.DataFrame(list(truths), {"row": pl.Int64, "column": pl.Int32, "suggestion": pl.String}, orient="row")
    cells = cells.with_columns(values_at(rows.table, cells))
    held = cache(partial(_held, session))
    labels = tuple(
        Label(row, column, value or "", text if text == (value or "") else held(column, text))
        for row, column, text, value in cells.rows()
    )
    wrong = cells.filter(np.array([label.wrong for label in labels]))
    for (row, column), lock in zip(wrong.select("row", "column").rows(), source.locks(wrong), strict=True):
        if lock:
            raise InputError(f"{shown(source.names[column])} cannot be changed in {rows.places[row]}, as {lock}")
    return labels


def _held(session: Session, column: int, text: str) -> str:
    source = session.scan.source
    if (held := source.hold(column, text)) is None:
        typed = shown(text) if text else "a blank"
        raise InputError(f"{shown(source.names[column])} cannot hold {typed}; it holds {source.holds(column)}")
    if held == UNKNOWN:
        raise InputError(f"{UNKNOWN} means “not sure” in a labels file; leave the cell blank, or type its value")
    return held
