"""HoloDetect as a model: its network says which cells are wrong, and the default repairer what they should hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import polars as pl

from cellmend import engine
from cellmend.neural.counts import Counts, choose_partners
from cellmend.neural.holodetect.detector import ALPHAS, Detector, prepare
from cellmend.neural.holodetect.representation import Embeddings, Representation
from cellmend.neural.pool import Pool, randomness
from cellmend.neural.rows import Rows
from cellmend.neural.seconding import seconded
from cellmend.neural.spoiler import Spoiler
from cellmend.rules import Rule
from cellmend.table import Floats, Ints, Labels, Table


@dataclass(frozen=True, eq=False)
class Learned:
    partners: Ints
    embeddings: Embeddings
    detector: Detector


@dataclass(frozen=True, eq=False)
class HoloDetect:
    repairer: engine.Model
    rules: tuple[Rule, ...]
    learned: Learned

    @classmethod
    def fit(cls, census: engine.Census, labels: Labels, checked: Table, rules: Sequence[Rule]) -> Self:
        rng = randomness(census)
        pool = Pool.gather(census, labels, checked, rng)
        embeddings, partners = Embeddings.train(census, rng), choose_partners(census)
        representation = Representation(embeddings, Counts.of(census, partners), tuple(rules))
        spoil = Spoiler.learn(census, pool.examples).spoil
        detector = Detector.train(*prepare(representation, pool, spoil, max(ALPHAS), rng), rng)
        return cls(engine.learn(census, labels, checked), tuple(rules), Learned(partners, embeddings, detector))

    @property
    def missed(self) -> float:
        return self.learned.detector.calibration.missed

    def meet(self, met: engine.ValueCounts) -> Self:
        return replace(self, repairer=self.repairer.meet(met))

    def probabilities(self, chunk: Table, counted: bool = True) -> Floats:
        """[row, column]: the probability that each cell is wrong."""
        rows = Rows.of(self.repairer.census, chunk, counted)
        return self.learned.detector.probabilities(self.representation, rows)

    def verdicts(self, chunk: Table, counted: bool = True) -> pl.DataFrame:
        verdicts = self.repairer.repair(chunk, self.probabilities(chunk, counted), counted)
        if any(label.wrong for label in self.repairer.labels):
            return verdicts
        # No real error has tested the network's probabilities.
        return seconded(verdicts, self.repairer.verdicts(chunk, counted))

    @cached_property
    def representation(self) -> Representation:
        counts = Counts.of(self.repairer.census, self.learned.partners)
        return Representation(self.learned.embeddings, counts, self.rules)
