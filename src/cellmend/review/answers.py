"""What the page sends, and the step that each answer makes."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from cellmend.decide import Decision
from cellmend.errors import InputError, shown
from cellmend.labels.checked import UNKNOWN
from cellmend.review.desk import Review, StaleError
from cellmend.review.snapshot import HIGHEST, LOWEST
from cellmend.review.spotcheck import SAMPLE
from cellmend.review.steps import Step
from cellmend.store.decisions import holds_everywhere
from cellmend.store.findings import positioned
from cellmend.table import Label, Labels, Table
from cellmend.wording import counted

# Cells labelled in a group whose decision covers all of them anyway. More would drown the other labels.
TEACHING = 3


@dataclass(frozen=True)
class Teach:
    """The true text of a row's cells, by position. Those left out are unknown, and with none the row is skipped.

    `known` is how many labels the row had when it was shown.
    """

    row: int
    truths: dict[int, str]
    surprising: bool = False
    known: int = 0

    def step(self, review: Review) -> Step:
        labels, place = _labels(review, self.row, self.truths), review.sheet.places[self.row]
        if not labels:
            return Step("skipped", f"Skipped {place}", row=self.row)
        if review.now.work.labels_in(self.row) != self.known:
            raise StaleError(f"{place} was answered in another tab meanwhile, and that answer stands")
        wrong = sum(label.wrong for label in labels)
        summary = f"Checked {place}: {counted(wrong, 'correction') if wrong else 'nothing wrong'}"
        return Step("taught", summary, labels, row=self.row, surprising=self.surprising)


@dataclass(frozen=True)
class Correct:
    """The true text of any one cell."""

    row: int
    column: int
    text: str

    def step(self, review: Review) -> Step:
        labels = _labels(review, self.row, {self.column: self.text})
        return Step("corrected", f"{_told(review, labels[0])}, {review.sheet.places[self.row]}", labels)


@dataclass(frozen=True)
class Decide:
    """About the group `key`, as it was in `version`, or only about its cell in `row`. `text` is for an edit."""

    version: int
    key: str
    choice: Literal["accept", "reject", "edit"]
    text: str = ""
    row: int | None = None

    def step(self, review: Review) -> Step:
        cells = review.shown(self.version).filter(pl.col("key") == self.key)
        if cells.is_empty() or not (self.row is None or self.row in cells["row"]):
            raise StaleError("that finding was not on the page; look again")
        row, name, value, suggestion = cells.select("row", "column", "value", "suggestion").row(0)
        column = review.scan.names.index(name)
        truth = {"accept": suggestion, "reject": value, "edit": self.text}[self.choice]
        if truth is None:
            raise InputError("there is no suggestion to accept; edit the value, or reject the finding")
        if self.row is not None:
            return Correct(self.row, column, truth).step(review)
        (first,) = _labels(review, row, {column: truth})
        # Another tab may have ruled on some of these cells since this page was drawn.
        ruled = {label.row for label in review.now.work.labels if label.column == column}
        rows = [row for row in cells["row"] if row not in ruled]
        if not rows:
            raise StaleError("those cells have been decided already; undo that step in History to change them")
        everywhere = is_everywhere(review, cells.filter(pl.col("row").is_in(rows)), first.truth)
        labels = tuple(Label(row, column, value, first.truth) for row in (rows[:TEACHING] if everywhere else rows))
        replacement = first.truth if first.wrong else None
        decisions = [Decision(name, value, replacement, everywhere, None if everywhere else suggestion)]
        if first.wrong and suggestion is None and not everywhere:
            decisions = []  # Nothing says that the same odd value, in another row, has the same truth.
        return Step("decided", f"{_told(review, first)}, {counted(len(rows), 'cell')}", labels, tuple(decisions))


@dataclass(frozen=True)
class Threshold:
    percent: int

    def step(self, review: Review) -> Step:
        if not LOWEST <= self.percent <= HIGHEST:
            raise InputError(f"the confidence is {self.percent}%; choose from {LOWEST} to {HIGHEST}")
        return Step("threshold", f"Set the confidence needed to {self.percent}%", min_confidence=self.percent / 100)


@dataclass(frozen=True)
class Draw:
    """Start a spot check of the repairs that the model applied by itself."""

    def step(self, review: Review) -> Step:
        now = review.now
        applied = positioned(now.open.filter("applied"), review.scan.source)
        if applied.is_empty():
            raise InputError("there are no repairs left to check")
        chance = random.Random(f"{now.examination.model.table_counts.seed} {len(now.entries)}")
        drawn = applied[chance.sample(range(applied.height), min(SAMPLE, applied.height))]
        repairs = tuple(Label(*cell) for cell in drawn.select("row", "column", "value", "suggestion").rows())
        summary = f"Drew {len(repairs)} of {counted(applied.height, 'repair')} to check"
        return Step("drawn", summary, repairs=repairs, population=applied.height)


@dataclass(frozen=True)
class Predictor:
    """About one repair of the spot check."""

    row: int
    column: int
    choice: Literal["accept", "reject", "edit", "skip"]
    text: str = ""

    def step(self, review: Review) -> Step:
        check = review.now.work.check
        drawn = check.repairs if check else ()
        repair = next((each for each in drawn if (each.row, each.column) == (self.row, self.column)), None)
        if repair is None:
            raise StaleError("that repair is not in the spot check; look again")
        if self.choice == "skip":
            return Step("judged", f"Could not judge the repair in {review.sheet.places[self.row]}", repairs=(repair,))
        truth = {"accept": repair.truth, "reject": repair.value, "edit": self.text}[self.choice]
        return replace(Correct(self.row, self.column, truth).step(review), kind="judged", repairs=(repair,))


def is_everywhere(review: Review, cells: pl.DataFrame, truth: str | None) -> bool:
    """Whether a decision about this group of findings is remembered for its value wherever that occurs.

    Cells with the same value, for which the user has given the same `truth` already, count as part of the group.
    """
    table, value = review.sheet.table, cells["value"][0]
    at = table.names.index(cells["column"][0])
    agreeing = sum(
        label.column == at and label.value == value and label.truth == truth for label in review.now.work.labels
    )
    group = cells.head(1).with_columns(cells=pl.lit(cells.height + agreeing))
    return bool(holds_everywhere(group, [Table((table.columns[at],), table.rows)])[0])


def _labels(review: Review, row: int, truths: Mapping[int, str]) -> Labels:
    source = review.scan.source
    review.sheet.position(row)
    if strays := [at for at in truths if not 0 <= at < len(source.names) or at in source.opaque]:
        raise InputError(f"column {strays[0]} holds no text to correct; reload the page")
    values, labels = review.sheet.lines([row], list(truths))[0].texts, []
    for column, truth in truths.items():
        held = truth if truth == values[column] else source.hold(column, truth)
        if held is None:
            raise InputError(f"{shown(source.names[column])} cannot hold {shown(truth)}; type a value of its kind")
        if held == UNKNOWN != values[column]:
            raise InputError(f"{UNKNOWN} means “not sure” in a labels file; leave the cell blank, or type its value")
        labels.append(Label(row, column, values[column], held))
    return tuple(labels)


def _told(review: Review, label: Label) -> str:
    value, truth = (shown(text) if text else "a blank" for text in (label.value, label.truth))
    name = shown(review.scan.names[label.column])
    return f"Changed {value} to {truth} in {name}" if label.wrong else f"Kept {value} in {name}"
