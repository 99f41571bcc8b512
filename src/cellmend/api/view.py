"""A table as a model sees it: the model's columns in the model's order, and the user's marks for missing as blanks."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellmend.detect.predictions import Predictor
from cellmend.sources import Scan
from cellmend.table import PREDICTIONS, Column, Label, Labels, Table


@dataclass(frozen=True)
class View:
    scan: Scan
    names: tuple[str, ...]
    missing: frozenset[str]

    def chunks(self) -> Iterator[Table]:
        return map(self.show, self.scan.chunks())

    def show(self, chunk: Table) -> Table:
        if self.names == chunk.names and not self.missing:
            return chunk
        columns = {column.name: self._blanked(column) for column in chunk.columns}
        absent = pl.Series([None], dtype=pl.String), np.zeros(len(chunk), np.int32)
        return Table(tuple(columns.get(name) or Column(name, *absent) for name in self.names), chunk.rows)

    def _blanked(self, column: Column) -> Column:
        if not self.missing:
            return column
        marked = column.values.is_in([*self.missing, ""]).fill_null(False).to_numpy()
        if not marked.any():
            return column
        values = pl.concat([pl.Series([""]), column.values.filter(~marked).alias("")])
        return Column(column.name, values, (np.cumsum(~marked) * ~marked).astype(np.int32)[column.codes])

    def labels(self, labels: Labels) -> Labels:
        """Those that a model may learn from: labels in a title, a total or the like are applied but not learned."""
        aside = set(np.concatenate(list(self.scan.margins.values())).tolist()) if labels else set()
        positions = {self.scan.names.index(name): at for at, name in enumerate(self.names) if name in self.scan.names}
        return tuple(
            Label(label.row, positions[label.column], self._text(label.value), self._text(label.truth))
            for label in labels
            if label.row not in aside and label.column in positions
        )

    def checked(self, rows: Table, labels: Labels) -> Table:
        """The rows that hold these labels, which come from `labels` above."""
        wanted = np.isin(rows.rows, [label.row for label in labels])
        return self.show(rows if wanted.all() else rows.take(np.flatnonzero(wanted)))

    def _text(self, text: str) -> str:
        return "" if text in self.missing else text

    def predict(self, predictor: Predictor, chunk: Table, counted: bool) -> pl.DataFrame:
        """A model's verdicts on a chunk of the scan, by the table's own column positions."""
        predictions = predictor.predict(self.show(chunk), counted) if len(chunk) else PREDICTIONS.to_frame()
        if self.names == self.scan.names:
            return predictions
        positions = [self.scan.names.index(name) if name in self.scan.names else None for name in self.names]
        own = pl.Series(positions, dtype=pl.Int32).gather(predictions["column"])
        return predictions.with_columns(column=own).drop_nulls("column")
