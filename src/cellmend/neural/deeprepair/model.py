"""DeepRepair as a model: detection, then correction from the cells that detection passed."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from cellmend import engine
from cellmend.detect.predictions import WEAKEST, to_frame
from cellmend.detect.protocol import by_row
from cellmend.neural.agreement import with_agreement
from cellmend.neural.counts import Counts, choose_partners
from cellmend.neural.deeprepair.detector import Detector
from cellmend.neural.deeprepair.mender import MOST_DOUBT, Mender, by_column
from cellmend.neural.deeprepair.reading import Scales
from cellmend.neural.deeprepair.space import By
from cellmend.neural.pool import Pool, randomness
from cellmend.neural.pretrained import Pretrained
from cellmend.neural.rows import Rows
from cellmend.neural.spoiler import Spoiler
from cellmend.profile.table import Profile
from cellmend.profile.table_counts import TableCounts, ValueCounts
from cellmend.table import Ints, Labels, Table


@dataclass(frozen=True, eq=False)
class Learned:
    partners: Ints
    detector: Detector
    mender: Mender


@dataclass(frozen=True, eq=False)
class DeepRepair:
    """`default` adds no finding or suggestion. It must agree with a repair that is applied."""

    default: engine.FastModel
    learned: Learned

    @property
    def table_counts(self) -> TableCounts:
        return self.default.table_counts

    @classmethod
    def fit(cls, table_counts: TableCounts, labels: Labels, checked: Table, embeddings: Path | None = None) -> Self:
        rng = randomness(table_counts)
        pretrained = Pretrained.read(embeddings) if embeddings else None
        pool = Pool.gather(table_counts, labels, checked, rng)
        counts, scales = Counts.of(table_counts, choose_partners(table_counts)), Scales.of(table_counts)
        spoil = Spoiler.learn(table_counts, pool.examples).spoil
        detector = Detector.train(pool, counts, scales, spoil, rng)

        clean = detector.probabilities(Rows.of(table_counts, table_counts.sample), counts, scales) <= MOST_DOUBT
        place = {row: at for at, row in enumerate(table_counts.sample.rows.tolist())}
        for label in (label for label in labels if label.row in place):
            clean[place[label.row], label.column] = not label.wrong
        mender = Mender.learn(pool, clean, counts, scales, spoil, rng, pretrained)
        return cls(engine.learn(table_counts, labels, checked), Learned(counts.partners, detector, mender))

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
            said = self.learned.mender.predict(rows.take(suspects), probabilities[suspects], column, counts, scales)
            found.append(by_row(column, dict(zip(suspects.tolist(), said, strict=True))))
        return with_agreement(to_frame(chunk, found).sort("row", "column"), self.default.predict(chunk, counted))

    def closest(self, value: str, n: int, by: By | None) -> list[tuple[str, float]]:
        return self.learned.mender.proposer.space.closest(value, n, by)

    @cached_property
    def _counted(self) -> tuple[Counts, Scales]:
        return Counts.of(self.table_counts, self.learned.partners), Scales.of(self.table_counts)
