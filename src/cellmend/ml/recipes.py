"""Conditional repairs in sequence: where these detectors fire in these columns, apply that repair."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np

from cellmend.ml.dataset import UNKNOWN, Dataset
from cellmend.ml.detectors import Detection, DetectorGenerator, Flagged
from cellmend.ml.repairs import Mend, Repair, Stage
from cellmend.table import Bools

# Columns named in a sentence before the rest are only counted.
NAMED = 3


@dataclass(frozen=True)
class RepairStep:
    """`column` is a position, or None for all. `late` leaves the training rows alone: a prediction repair only."""

    detectors: tuple[DetectorGenerator, ...]
    repair: Repair
    column: int | None = None
    late: bool = False

    def runs_in(self, stage: Stage) -> bool:
        return ("prediction" if self.late else self.repair.stage) in (stage, "both")

    def found(self, rows: Flagged, mended: Bools) -> Detection:
        """Predicates judge the rows as they came, as in the paper. A cell that is already mended stays so."""
        flags = np.any([rows.found[detector.name].flags for detector in self.detectors], axis=0)
        flags[:, :-1] &= ~mended
        if self.column is not None:
            flags &= np.arange(flags.shape[1]) == self.column
        return Detection(flags, rows.found[self.detectors[0].name].suggested)

    def describe(self, rows: Flagged, flags: Bools) -> str:
        """For example "insulin = 0 in 49% of rows: median"."""
        layout = rows.data.layout
        columns = np.flatnonzero(flags.any(axis=0))
        names = [[*layout.names, layout.target][position] for position in columns]
        if len(names) > NAMED + 1:
            names[NAMED:] = [f"one of {len(names) - NAMED} more"]
        firing = [detector.says for detector in self.detectors if (rows.found[detector.name].flags & flags).any()]
        condition = f"{_either(names)} is {_either(list(dict.fromkeys(firing)))}"
        if len(columns) == 1 and columns[0] < len(layout.fields):
            values = set(rows.data.take(np.flatnonzero(flags.any(axis=1))).spell(columns[0]))
            if len(values) == 1 and (value := values.pop().strip()):
                condition = f"{names[0]} = {value if value.isprintable() else repr(value)}"
        share = 100 * flags.any(axis=1).mean()
        action = self.repair.says
        if action in ("mean", "median") and (text := set(columns) & set(layout.where(numeric=False))):
            action = "mode" if len(text) == len(columns) else f"{action} (mode for text)"
        return f"{condition} in {share:.{int(share < 9.95)}f}% of rows: {action}{', when predicting' * self.late}"


@dataclass(frozen=True, eq=False)
class Recipe:
    """Steps fitted to the training rows. Recipes with the same `training` digest share one trained classifier."""

    steps: tuple[RepairStep, ...]
    mends: tuple[Mend, ...]
    words: tuple[str, ...]
    # Digests of what it does to the training rows at each stage, and the shares of them that it changes and discards.
    training: bytes
    prediction: bytes
    share: float
    discarded: float

    @classmethod
    def fit(cls, steps: Sequence[RepairStep], rows: Flagged) -> Self:
        data = trained = rows.data
        predicted = hidden = data.unlabelled()
        mends, words = [], []
        for step in steps:
            found = step.found(rows, trained.differs(data))
            mends.append(mend := step.repair.fit(trained, found))
            if not found.flags.any():
                continue
            words.append(step.describe(rows, found.flags))
            trained = mend(trained, found) if step.runs_in("training") else trained
            predicted = mend(predicted, found) if step.runs_in("prediction") else predicted
        training, changed = _changes(data, trained)
        prediction, changed_late = _changes(hidden, predicted)
        share, discarded = float((changed | changed_late).mean()), float((trained.labels == UNKNOWN).mean())
        return cls(tuple(steps), tuple(mends), tuple(words), training, prediction, share, discarded)

    @property
    def name(self) -> str:
        return "; ".join(self.words) or "no cleaning"

    def apply(self, rows: Flagged, stage: Stage) -> Dataset:
        data = rows.data
        for step, mend in zip(self.steps, self.mends, strict=True):
            if step.runs_in(stage) and (found := step.found(rows, data.differs(rows.data))).flags.any():
                data = mend(data, found)
        return data


def _changes(before: Dataset, after: Dataset) -> tuple[bytes, Bools]:
    cells = after.differs(before)
    digest = blake2b(np.flatnonzero(cells).tobytes() + after.numbers[cells].tobytes() + after.labels.tobytes())
    digest.update(ascii(after.texts[cells].tolist()).encode())
    return digest.digest(), cells.any(axis=1) | (after.labels != before.labels)


def _either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
