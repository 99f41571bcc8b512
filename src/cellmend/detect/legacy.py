"""Detectors that still give their own probabilities. This module goes with the last of them."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from cellmend.detect import protocol
from cellmend.detect.predictions import Prediction
from cellmend.detect.protocol import Cells, Signal
from cellmend.table import Change, Fix, Kind, Table


class Opinion(NamedTuple):
    probability: float
    kind: Kind
    reason: str
    suggestion: str | None = None
    confidence: float = 0.0
    guess: bool = False


Opinions = Cells[Opinion]


class LegacyDetector(Protocol):
    def opinions(self, chunk: Table) -> list[Opinions]: ...


def by_value(chunk: Table, column: int, opinions: Mapping[int, Opinion]) -> Opinions:
    texts = chunk.columns[column].distinct()
    return protocol.by_value(chunk, column, {texts[code]: each for code, each in opinions.items()})


def predict(detector: LegacyDetector, chunk: Table) -> list[Cells[Prediction]]:
    name, found = type(detector).__name__.lower(), []
    for cells in detector.opinions(chunk):
        items = []
        for each in cells.items:
            change: Change = "respelling" if name == "conventions" and not each.guess else "replacement"
            fix = Fix(f"{name}-{each.kind}" + "-doubtful" * (each.confidence < 0.9), "Change")
            signal = Signal(each.kind, each.reason, each.suggestion, change, fix)
            items.append(Prediction.of(signal, name, chunk.names[cells.column], each.probability, each.confidence))
        found.append(Cells(cells.column, cells.rows, cells.which, items))
    return found
