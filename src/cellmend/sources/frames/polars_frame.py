"""A polars frame, eager or lazy."""

from collections.abc import Iterator, Sequence

import polars as pl

from cellmend.sources.frames import series
from cellmend.sources.source import Batch, Source, batch_rows, named_frame


class PolarsFrame(Source):
    name = "the frame"
    typed = True

    def __init__(self, frame: pl.DataFrame | pl.LazyFrame) -> None:
        self.lazy = isinstance(frame, pl.LazyFrame)
        self.frame = frame.collect() if isinstance(frame, pl.LazyFrame) else frame
        self.names, self.dtypes = tuple(self.frame.columns), self.frame.dtypes
        self.opaque = frozenset(at for at, dtype in enumerate(self.dtypes) if not series.has_text(dtype))

    def batches(self) -> Iterator[Batch]:
        for part in self.frame.iter_slices(batch_rows(len(self.names))):
            yield Batch.of([series.as_text(column) for column in part])

    def holds(self, column: int) -> str:
        return f"values of type {self.dtypes[column]}"

    def hold(self, column: int, text: str) -> str | None:
        return series.hold(text, self.dtypes[column])

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        return series.locks(cells)

    def typed_parts(self, edits: pl.DataFrame) -> Iterator[pl.DataFrame]:
        yield self.mend(edits).lazy().collect()

    def mend(self, edits: pl.DataFrame) -> pl.DataFrame | pl.LazyFrame:
        frame = self.frame.clone()
        for (position,), changes in edits.group_by("column"):
            column = frame.to_series(position)
            frame.replace_column(position, series.patched(column, changes["row"], series.new_values(column, changes)))
        return frame.lazy() if self.lazy else frame


class PolarsSeries(PolarsFrame):
    name = "the series"

    def __init__(self, given: pl.Series) -> None:
        super().__init__(named_frame([given], [given.name]))

    def as_given(self, frame: pl.DataFrame) -> pl.Series:
        return frame.to_series()
