"""HoloDetect as a model: its network says which cells are wrong, and the default repairer what they should hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import polars as pl

from cellmend import engine
from cellmend.neural.agreement import with_agreement
from cellmend.neural.counts import Counts, choose_partners
from cellmend.neural.error_generator import ErrorGenerator
from cellmend.neural.holodetect.detector import ALPHAS, HighwayDetector, prepare
from cellmend.neural.holodetect.representation import Embeddings, Representation
from cellmend.neural.pool import TrainingPool, randomness
from cellmend.neural.rows import Rows
from cellmend.profile.table import Profile
from cellmend.rules import Rule
from cellmend.table import Floats, Ints, Labels, Table


@dataclass(frozen=True, eq=False)
class HoloDetectState:
    partners: Ints
    embeddings: Embeddings
    detector: HighwayDetector


@dataclass(frozen=True, eq=False)
class HoloDetect:
    repairer: engine.FastModel
    rules: tuple[Rule, ...]
    learned: HoloDetectState

    @classmethod
    def fit(cls, table_counts: engine.TableCounts, labels: Labels, checked: Table, rules: Sequence[Rule]) -> Self:
        rng = randomness(table_counts)
        pool = TrainingPool.gather(table_counts, labels, checked, rng)
        embeddings, partners = Embeddings.train(table_counts, rng), choose_partners(table_counts)
        representation = Representation(embeddings, Counts.of(table_counts, partners), tuple(rules))
        spoil = ErrorGenerator.learn(table_counts, pool.examples).spoil
        detector = HighwayDetector.train(*prepare(representation, pool, spoil, max(ALPHAS), rng), rng)
        return cls(
            engine.learn(table_counts, labels, checked), tuple(rules), HoloDetectState(partners, embeddings, detector)
        )

    @property
    def profile(self) -> Profile:
        return self.repairer.profile

    def meet(self, met: engine.ValueCounts) -> Self:
        return replace(self, repairer=self.repairer.meet(met))

    def with_setup(self, setup: engine.Setup) -> Self:
        return replace(self, repairer=self.repairer.with_setup(setup))

    def probabilities(self, chunk: Table, counted: bool = True) -> Floats:
        """[row, column]: the probability that each cell is wrong."""
        rows = Rows.of(self.repairer.table_counts, chunk, counted)
        return self.learned.detector.probabilities(self.representation, rows)

    def predict(self, chunk: Table, counted: bool = True) -> pl.DataFrame:
        predictions = self.repairer.repair(chunk, self.probabilities(chunk, counted), counted)
        return with_agreement(predictions, self.repairer.predict(chunk, counted))

    @cached_property
    def representation(self) -> Representation:
        counts = Counts.of(self.repairer.table_counts, self.learned.partners)
        return Representation(self.learned.embeddings, counts, self.rules)
