"""What a detector is, and what it says. It gives evidence and never a probability: calibration adds that."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from cellmend.detect.context import TableContext
from cellmend.table import Change, Fix, Ints, Kind, Table

Item = TypeVar("Item")


class Signal(NamedTuple):
    """What a detector says of one cell.

    Attributes:
        kind: The kind of error, as in the findings.
        reason: The evidence in a sentence. Every count and example in it must be true of the table.
        suggestion: The true value, "" for a blank, or None if it is not known. The cell's own value vouches for it.
        change: A "respelling" means the same as the value, a "correction" replaces a value that cannot be true, and a
            "replacement" one that could be. A replacement is never applied unasked.
        fix: The question that this cell belongs to. The cells of one fix share their `change` and `evidence`.
        evidence: A short, constant name for the sort of evidence. Reliability is measured for each.
        score: From 0 to 1, if evidence of this sort varies in strength. Reliability is then measured by score too.
    """

    kind: Kind
    reason: str
    suggestion: str | None = None
    change: Change = "replacement"
    fix: Fix | None = None
    evidence: str = "any"
    score: float | None = None


@dataclass(frozen=True, eq=False)
class Cells(Generic[Item]):
    """`items[which[i]]` is what is said of the cell in this column at position `rows[i]` of a chunk."""

    column: int
    rows: Ints
    which: Ints
    items: Sequence[Item]


def by_row(column: int, said: Mapping[int, Item]) -> Cells[Item]:
    """What is said of some cells of a column, by their positions in the chunk."""
    return Cells(column, np.array(list(said), np.int64), np.arange(len(said)), list(said.values()))


def by_value(chunk: Table, column: int, said: Mapping[str, Item]) -> Cells[Item]:
    """What is said of some texts, spread over the cells of a column that hold them."""
    texts = chunk.columns[column].distinct()
    codes = [code for code, text in enumerate(texts) if text in said] if said else []
    which = np.full(len(texts), -1, np.int32)
    which[codes] = np.arange(len(codes))
    which = which[chunk.columns[column].codes] if codes else which[:0]
    rows = np.flatnonzero(which >= 0)
    return Cells(column, rows, which[rows], [said[texts[code]] for code in codes])


class ValueCheck(NamedTuple):
    """Looks at the distinct texts of one column, none of them blank, and gives a signal for each that seems wrong.

    It sees the texts as the detectors before it left them. They may include some that the fitted table did not hold.
    """

    column: int
    signals: Callable[[Sequence[str]], Mapping[str, Signal]]


class RowCheck(NamedTuple):
    """Looks at the rows of a chunk as they were read. What it says of a row must not depend on the others there."""

    signals: Callable[[Table], Iterable[Cells[Signal]]]


class Detector(Protocol):
    """Finds one family of errors. `name` appears in the findings, and switches it off in `disable`."""

    @property
    def name(self) -> str: ...

    def fit(self, table: TableContext) -> Iterable[ValueCheck | RowCheck]:
        """Learn what is usual in a table, and give the checks to run on it."""
