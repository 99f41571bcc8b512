"""Turn signals into probabilities: by each detector's measured reliability, and by the labels in this column."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from cellmend.detect.protocol import Signal
from cellmend.table import Label

# `python -m training.reliability` writes a file here for each detector.
MEASURED = Path(__file__).with_name("reliability")
# The chance given to evidence that was never measured, such as a user's detector's: it is listed and not applied.
UNMEASURED = 0.6
# The labels that the measured reliability is worth in one column. Fewer let one mistaken label silence a detector.
PRIOR_LABELS = 2
SCORE_BINS = 5


class Outcomes(NamedTuple):
    """Of some signals: how many there were, how many cells were `wrong`, and how many suggestions `right`."""

    signals: float = 0
    wrong: float = 0
    right: float = 0

    def plus(self, wrong: bool, right: bool, weight: float = 1) -> "Outcomes":
        return Outcomes(self.signals + weight, self.wrong + weight * wrong, self.right + weight * right)

    def chances(self, wrong: float, right: float, weight: float) -> tuple[float, float]:
        """The posterior chances of a wrong cell and of a right suggestion, given prior ones of this weight."""
        total = self.signals + weight
        return (self.wrong + weight * wrong) / total, (self.right + weight * right) / total


def grade(signal: Signal) -> str:
    """The name under which a signal's reliability is measured."""
    if signal.score is None:
        return signal.evidence
    return f"{signal.evidence}/{min(max(int(signal.score * SCORE_BINS), 0), SCORE_BINS - 1)}"


@cache
def measured(detector: str) -> dict[str, Outcomes]:
    path = next((path for path in MEASURED.glob("*.json") if path.stem == detector), None)
    return {name: Outcomes(*each) for name, each in json.loads(path.read_bytes()).items()} if path else {}


@dataclass(frozen=True, eq=False)
class Calibration:
    """For one detector in one column. `labelled` holds the outcomes of its signals on checked cells, by grade."""

    detector: str
    labelled: Mapping[str, Outcomes]

    @classmethod
    def learn(cls, detector: str, checked: Iterable[tuple[Signal, Label]]) -> Self:
        labelled: dict[str, Outcomes] = defaultdict(Outcomes)
        for signal, label in checked:
            right = signal.suggestion == label.truth
            # A respelling keeps the meaning, so a cell that was also wrong in another way says nothing against it.
            if right or not label.wrong or signal.change != "respelling":
                labelled[grade(signal)] = labelled[grade(signal)].plus(label.wrong, right)
        return cls(detector, dict(labelled))

    def chances(self, signal: Signal) -> tuple[float, float]:
        """The chance that the cell is wrong, and that the suggestion is its truth."""
        name = grade(signal)
        prior = measured(self.detector).get(name, Outcomes()).chances(UNMEASURED, UNMEASURED, 1)
        wrong, right = self.labelled.get(name, Outcomes()).chances(*prior, PRIOR_LABELS)
        return wrong, 0.0 if signal.suggestion is None else right
