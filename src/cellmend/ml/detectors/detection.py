"""The paper's detector generator: a function from training rows to a predicate, which then runs on any rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from cellmend.ml.dataset import Dataset
from cellmend.table import Bools, Ints


@dataclass(frozen=True, eq=False)
class Detection:
    """Flags by row and column, with one more column at the end for the label, or for a row as a whole.

    `suggested` is the dataset with those cells mended, from a detector that knows what they should hold. `parts` are
    other flags of cells by a detector's name, from a predicate that several detectors share.
    """

    flags: Bools
    suggested: Dataset | None = None
    parts: Mapping[str, Bools] = field(default_factory=dict)

    @classmethod
    def cells(cls, flags: Bools, suggested: Dataset | None = None) -> Self:
        return cls(np.column_stack([flags, np.zeros(len(flags), dtype=bool)]), suggested)

    @classmethod
    def labels(cls, flags: Bools, suggested: Dataset) -> Self:
        return cls(np.column_stack([np.zeros(suggested.texts.shape, dtype=bool), flags]), suggested)

    def part(self, name: str) -> "Detection":
        return Detection.cells(self.parts[name], self.suggested) if name in self.parts else self

    def take(self, rows: Ints) -> "Detection":
        return Detection(self.flags[rows], None if self.suggested is None else self.suggested.take(rows))


Predicate = Callable[[Dataset], Detection]


@dataclass(frozen=True)
class DetectorGenerator:
    """`says` ends the sentence "age is ...". `repairs` names the built-in repairs worth trying, best first."""

    name: str
    says: str
    fit: Callable[[Dataset, int], Predicate]
    repairs: tuple[str, ...] = ("median", "discard", "mean", "mode", "predicted", "default")
    reads_labels: bool = False


@dataclass(frozen=True, eq=False)
class Flagged:
    """Rows as they came, and what each detector found in them."""

    data: Dataset
    found: Mapping[str, Detection]

    @classmethod
    def by(cls, predicates: Mapping[str, Predicate], data: Dataset) -> Self:
        found = {predicate: predicate(data) for predicate in dict.fromkeys(predicates.values())}
        return cls(data, {name: found[predicate].part(name) for name, predicate in predicates.items()})

    def take(self, rows: Ints) -> "Flagged":
        return Flagged(self.data.take(rows), {name: found.take(rows) for name, found in self.found.items()})
