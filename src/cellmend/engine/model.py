"""The default model: the detectors and the statistics of one table, and how their predictions are combined."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import polars as pl

from cellmend.detect.context import TableContext
from cellmend.detect.pipeline import Pipeline
from cellmend.detect.predictions import WEAKEST, most_confident, to_frame
from cellmend.engine.setup import DEFAULT, Setup
from cellmend.profile.table import Profile
from cellmend.profile.table_counts import TableCounts, ValueCounts
from cellmend.statistics.model import Statistics
from cellmend.statistics.suggest import STATISTICS
from cellmend.table import PREDICTIONS, Floats, Labels, Table

# Cells judged at once. Each takes about 20 bytes, and each slice repeats the work on common values.
SLICE_CELLS = 6_000_000
# Distinct texts of one column that are judged at once. Each takes about a kilobyte.
SLICE_TEXTS = 150_000


@dataclass(frozen=True, eq=False)
class FastModel:
    """`checked` holds the rows that `labels` speak of. `met` counts the repeats of a table that was not counted."""

    profile: Profile
    labels: Labels
    checked: Table
    setup: Setup
    met: tuple[dict[str, int], ...] = ()

    @property
    def table_counts(self) -> TableCounts:
        return self.profile.table_counts

    @cached_property
    def pipeline(self) -> Pipeline:
        context = TableContext.of(self.profile, self.labels, self.checked, self.setup.all_references)
        return Pipeline.fit(self.setup.enabled(), context)

    @cached_property
    def statistics(self) -> Statistics:
        """It learns from the labels that no detector explains: a conversion says nothing of a table's other errors."""
        explained = set(self.pipeline.explained(self.labels))
        return Statistics.learn(
            self.profile, tuple(each for each in self.labels if each not in explained), self.checked
        )

    def __getstate__(self) -> dict[str, Any]:
        """Checks are closures, which joblib and Spark cannot send. They are fitted again on arrival."""
        return {name: value for name, value in vars(self).items() if name != "pipeline"}

    def meet(self, met: ValueCounts) -> "FastModel":
        """Learn another table's counts, so that a new value that recurs there is not taken for a slip."""
        other = replace(self, met=met.repeats)
        vars(other).update(pipeline=self.pipeline, statistics=self.statistics)
        return other

    def with_setup(self, setup: Setup) -> "FastModel":
        return learn(self.table_counts, self.labels, self.checked, setup)

    def predict(self, chunk: Table, counted: bool = True) -> pl.DataFrame:
        """Judge a chunk. `counted` says that its rows are among those that the model was fitted to."""
        texts = max(len(column.values) for column in chunk.columns)
        slices = ceil(max(len(chunk) * len(chunk.columns) / SLICE_CELLS, texts / SLICE_TEXTS))
        if 1 < slices <= len(chunk):
            parts = np.array_split(np.arange(len(chunk)), slices)
            return pl.concat([self._predict(chunk.take(part), counted) for part in parts])
        return self._predict(chunk, counted)

    def _predict(self, chunk: Table, counted: bool) -> pl.DataFrame:
        disabled = STATISTICS in self.setup.disabled
        found = PREDICTIONS.to_frame() if disabled else self.statistics.predict(chunk, counted, self.met)
        return self._with_detectors(chunk, found).filter(pl.col("probability") >= WEAKEST)

    def repair(self, chunk: Table, probabilities: Floats, counted: bool = True) -> pl.DataFrame:
        """Give suggestions for another model's probabilities, which are by [row, column]."""
        found = self._with_detectors(chunk, self.statistics.repair(chunk, probabilities, counted, self.met))
        rows = chunk.positions(found["row"].to_numpy())
        given = pl.Series("probability", probabilities[rows, found["column"].to_numpy()], pl.Float64)
        return found.with_columns(given, confidence=pl.min_horizontal("confidence", given)).filter(given >= WEAKEST)

    def _with_detectors(self, chunk: Table, found: pl.DataFrame) -> pl.DataFrame:
        every = pl.concat([to_frame(chunk, self.pipeline.predict(chunk)), found])
        return most_confident(self._respelt(every))

    def _respelt(self, predictions: pl.DataFrame) -> pl.DataFrame:
        """Write each suggestion as the sure changes would, so that a second run finds nothing to change in it."""
        suggested = predictions.drop_nulls("suggestion").group_by("column").agg(pl.col("suggestion").unique())
        changes = [
            (column, *change)
            for column, texts in suggested.iter_rows()
            for change in self.pipeline.columns[column].respelt(texts).items()
        ]
        if not changes:
            return predictions
        new = pl.DataFrame(changes, {"column": pl.Int32, "suggestion": pl.String, "new": pl.String}, orient="row")
        joined = predictions.join(new, on=["column", "suggestion"], how="left", maintain_order="left")
        return joined.with_columns(suggestion=pl.coalesce("new", "suggestion")).drop("new")


def learn(table_counts: TableCounts, labels: Labels, checked: Table, setup: Setup = DEFAULT) -> FastModel:
    """Fit a model. `checked` holds the rows that `labels` speak of."""
    model = FastModel(Profile.of(table_counts, setup.types, setup.all_declared), labels, checked, setup)
    _ = model.statistics
    return model
