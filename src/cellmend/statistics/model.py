"""The detector `statistics`: the shipped forests, adapted to one table's error rates and labels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from cellmend.detect.calibration import measured
from cellmend.detect.predictions import WEAKEST, to_frame
from cellmend.profile.dependencies import LONG_TABLE
from cellmend.profile.table import Profile
from cellmend.profile.threads import spread
from cellmend.statistics.change import SlipLevel, slips_by_column
from cellmend.statistics.examine import Examined, Screening
from cellmend.statistics.prior import first_stage, second_features, second_stage, shipped
from cellmend.statistics.rates import Rates
from cellmend.statistics.screen_flags import idle_flags
from cellmend.statistics.state import FittedState
from cellmend.statistics.study import study, well_spelt
from cellmend.statistics.suggest import STATISTICS, suggest
from cellmend.table import PREDICTIONS, Floats, Labels, Table

# A table with fewer rows than this gives no evidence about any of them.
FEWEST_ROWS = 5
# Where slips run through a table and this share of its cells is wrong, a blank is one more error and no question apart.
DAMAGED = 0.03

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
        first, size = first_stage(shipped().first, studied), profile.table_counts.size
        rates = Rates.of(studied, first, state.label_index)
        second = first
        if studied.columns:
            second = second_stage(shipped().second, second_features(studied, first, rates, state.label_index))
            slips = slips_by_column(profile, studied, second)
            damaged = len(slips) == len(profile.columns) and second.sum() > DAMAGED * len(studied.chunk) * len(slips)
            slips = dict.fromkeys(slips, SlipLevel.MOST_RARE_VALUES) if damaged else slips
            state = replace(state, slips=slips, damaged=bool(damaged), corrections=measured(STATISTICS))
        if size > LONG_TABLE:
            suspects = zip((each.suspects for each in studied.columns), studied.split(second), strict=True)
            idle = {each.position: idle_flags(each.screen_flags, probability) for each, probability in suspects}
            state = replace(state, idle=idle, well_spelt=well_spelt(profile, studied, second))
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
            return self._suggest(examined, first_stage(shipped().first, examined), given)

        return pl.concat(spread(judge, screening.blocks(), len(screening.chunk)))

    def _suggest(self, examined: Examined, first: Floats, given: Floats | None = None) -> pl.DataFrame:
        if not examined.columns or self.state.profile.table_counts.size < FEWEST_ROWS:
            return PREDICTIONS.to_frame()
        features = second_features(examined, first, self.rates, self.state.label_index)
        if given is None:
            probability = second_stage(shipped().second, features)
        else:
            suspects = (each.suspects for each in examined.columns)
            probability = np.concatenate([given[each.rows, each.position] for each in suspects])
        return to_frame(examined.chunk, suggest(self.state, shipped().ranker, examined, features, probability))
