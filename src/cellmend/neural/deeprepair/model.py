"""DeepRepair as a model: detection, then correction from the cells that detection passed."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from cellmend import engine
from cellmend.defaults import MIN_PROBABILITY
from cellmend.detect.predictions import WEAKEST, to_frame
from cellmend.detect.protocol import by_row
from cellmend.neural.agreement import with_agreement
from cellmend.neural.counts import Counts, choose_partners
from cellmend.neural.deeprepair.corrector import Corrector, by_column
from cellmend.neural.deeprepair.detector import RecurrentDetector
from cellmend.neural.deeprepair.reading import Scales
from cellmend.neural.deeprepair.space import By
from cellmend.neural.error_generator import ErrorGenerator
from cellmend.neural.pool import TrainingPool, randomness
from cellmend.neural.pretrained import Pretrained
from cellmend.neural.rows import Rows
from cellmend.profile.table import Profile
from cellmend.profile.table_counts import TableCounts, ValueCounts
from cellmend.table import Ints, Labels, Table


@dataclass(frozen=True, eq=False)
class DeepRepairState:
    partners: Ints
    detector: RecurrentDetector
    corrector: Corrector = field(metadata={"stored_as": "mender"})


@dataclass(frozen=True, eq=False)
class DeepRepair:
    """`default` adds no finding or suggestion. It must agree with a repair that is applied."""

    default: engine.FastModel
    learned: DeepRepairState

    @property
    def table_counts(self) -> TableCounts:
        return self.default.table_counts

    @classmethod
    def fit(cls, table_counts: TableCounts, labels: Labels, checked: Table, embeddings: Path | None = None) -> Self:
        rng = randomness(table_counts)
        pretrained = Pretrained.read(embeddings) if embeddings else None
        pool = TrainingPool.gather(table_counts, labels, checked, rng)
        counts, scales = Counts.of(table_counts, choose_partners(table_counts)), Scales.of(table_counts)
        spoil = ErrorGenerator.learn(table_counts, pool.examples).spoil
        detector = RecurrentDetector.train(pool, counts, scales, spoil, rng)

        clean = detector.probabilities(Rows.of(table_counts, table_counts.sample), counts, scales) <= MIN_PROBABILITY
        place = {row: at for at, row in enumerate(table_counts.sample.rows.tolist())}
        for label in (label for label in labels if label.row in place):
            clean[place[label.row], label.column] = not label.wrong
        corrector = Corrector.learn(pool, clean, counts, scales, spoil, rng, pretrained)
        return cls(engine.learn(table_counts, labels, checked), DeepRepairState(counts.partners, detector, corrector))

    @property
    def profile(self) -> Profile:
        return self.default.profile

    def meet(self, met: ValueCounts) -> Self:
        """The network judges every table by the counts that it was trained on."""
        return replace(self, default=self.default.meet(met))

    def with_setup(self, setup: engine.Setup) -> Self:
        return replace(self, default=self.default.with_setup(setup))

    def predict(self, chunk: Table, counted: bool = True) -> pl.DataFrame:
        rows, (counts, scales) = Rows.of(self.table_counts, chunk, counted), self._counted
        probabilities = self.learned.detector.probabilities(rows, counts, scales)
        positions, columns = np.nonzero(probabilities >= WEAKEST)
        found = []
        for column, at in by_column(columns):
            suspects = positions[at]
            said = self.learned.corrector.predict(rows.take(suspects), probabilities[suspects], column, counts, scales)
            found.append(by_row(column, dict(zip(suspects.tolist(), said, strict=True))))
        return with_agreement(to_frame(chunk, found), self.default.predict(chunk, counted))

    def closest(self, value: str, n: int, by: By | None) -> list[tuple[str, float]]:
        return self.learned.corrector.proposer.space.closest(value, n, by)

    @cached_property
    def _counted(self) -> tuple[Counts, Scales]:
        return Counts.of(self.table_counts, self.learned.partners), Scales.of(self.table_counts)
