"""The detector `statistics`: the shipped forests, adapted to one table's error rates and labels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from cellmend.detect.evidence.examine import Examined, Screening
from cellmend.detect.evidence.grounds import idle_grounds
from cellmend.detect.predictions import WEAKEST, to_frame
from cellmend.detect.prior.rates import Rates
from cellmend.detect.prior.stages import first_look, second_features, second_look, shipped
from cellmend.detect.state import FittedState
from cellmend.engine.study import study
from cellmend.profile.dependencies import LONG_TABLE
from cellmend.profile.table import Profile
from cellmend.profile.threads import spread
from cellmend.repair.suggest import suggest
from cellmend.table import PREDICTIONS, Floats, Labels, Table

# A table with fewer rows than this gives no evidence about any of them.
FEWEST_ROWS = 5

Repeats = tuple[Mapping[str, int], ...]


@dataclass(frozen=True, eq=False)
class Statistics:
    """Where the `sample` is the `whole` table, its evidence and first-stage probabilities are kept for `predict`."""

    state: FittedState
    sample: Table
    whole: tuple[Examined, Floats] | None
    rates: Rates

    @classmethod
    def learn(cls, profile: Profile, labels: Labels, checked: Table) -> Self:
        state, studied = study(profile, labels, checked)
        first, size = first_look(shipped().first, studied), profile.table_counts.size
        rates = Rates.of(studied, first, state.lessons)
        if size > LONG_TABLE and studied.columns:
            second = second_look(shipped().second, second_features(studied, first, rates, state.lessons))
            suspects = zip((each.suspects for each in studied.columns), studied.split(second), strict=True)
            idle = {each.position: idle_grounds(each.grounds, probability) for each, probability in suspects}
            state = replace(state, idle=idle)
        return cls(state, studied.chunk, (studied, first) if len(studied.chunk) == size else None, rates)

    def predict(self, chunk: Table, counted: bool, met: Repeats) -> pl.DataFrame:
        if counted and self.whole and np.array_equal(chunk.rows, self.sample.rows):
            return self._whole_predictions
        return self._judge(Screening.of(replace(self.state, met=met), chunk, counted))

    def repair(self, chunk: Table, probabilities: Floats, counted: bool, met: Repeats) -> pl.DataFrame:
        """Predictions for the cells that another model doubts. Its `probabilities` are by [row, column]."""
        screening = Screening.of(replace(self.state, met=met), chunk, counted, probabilities >= WEAKEST)
        return self._judge(screening, probabilities)

    @cached_property
    def _whole_predictions(self) -> pl.DataFrame:
        assert self.whole
        return self._suggest(*self.whole)

    def _judge(self, screening: Screening, given: Floats | None = None) -> pl.DataFrame:
        def judge(rows: range) -> pl.DataFrame:
            examined = screening.examine(rows)
            return self._suggest(examined, first_look(shipped().first, examined), given)

        return pl.concat(spread(judge, screening.blocks(), len(screening.chunk)))

    def _suggest(self, examined: Examined, first: Floats, given: Floats | None = None) -> pl.DataFrame:
        if not examined.columns or self.state.profile.table_counts.size < FEWEST_ROWS:
            return PREDICTIONS.to_frame()
        features = second_features(examined, first, self.rates, self.state.lessons)
        if given is None:
            probability = second_look(shipped().second, features)
        else:
            suspects = (each.suspects for each in examined.columns)
            probability = np.concatenate([given[each.rows, each.position] for each in suspects])
        return to_frame(examined.chunk, suggest(self.state, shipped().ranker, examined, features, probability))
