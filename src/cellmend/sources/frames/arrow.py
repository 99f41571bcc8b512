"""Arrow tables. Columns without edits are never converted, so every type survives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from cellmend.sources.frames import series
from cellmend.sources.limits import check_columns
from cellmend.sources.source import Batch, Source, batch_rows, named_frame, traces
from cellmend.table import public_names


def _is_odd_decimal(kind: Any) -> bool:
    return bool(pa.types.is_decimal256(kind) or (pa.types.is_decimal(kind) and kind.scale < 0))


def _in_polars(kind: Any) -> Any:
    """The nearest type that polars takes: it has no zone at a fraction of an hour, and only ordinary decimals."""
    if pa.types.is_timestamp(kind) and re.fullmatch(r"[-+]\d\d:?(?!00)\d\d", kind.tz or ""):
        return pa.timestamp(kind.unit, "UTC")
    return pa.large_string() if _is_odd_decimal(kind) else kind


def _dtype(kind: Any) -> pl.DataType | None:
    """The polars type through which a column's text is made and read, or None if it has no text."""
    if pa.types.is_dictionary(kind):
        return _dtype(kind.value_type)
    if pa.types.is_nested(kind) or pa.types.is_interval(kind) or isinstance(kind, pa.BaseExtensionType):
        return None
    if _is_odd_decimal(kind):
        return None
    dtype = pl.Series(pa.array([], _in_polars(kind))).dtype
    return dtype if series.has_text(dtype) else None


def _plain(column: Any) -> pl.Series:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return pl.Series(column.cast(_in_polars(kind)))


def _index_columns(schema: Any) -> list[int]:
    """The columns in which pandas has stored a frame's index."""
    try:
        names = schema.pandas_metadata["index_columns"]
        return [at for at, name in enumerate(schema.names) if name in names]
    except (ValueError, TypeError, KeyError):  # There is no such metadata, or it is not pandas' own.
        return []


class ArrowTable(Source):
    name = "the table"
    typed = True

    def __init__(self, table: Any) -> None:
        self.table = table
        self._describe(table.schema)

    def _describe(self, schema: Any) -> None:
        check_columns(self.name, len(schema))
        self.schema, self.names = schema, public_names(schema.names)
        self.dtypes = {at: dtype for at, field in enumerate(schema) if (dtype := _dtype(field.type))}
        self.opaque = frozenset(range(len(schema)) - self.dtypes.keys())
        self.index = _index_columns(schema)
        self.step = batch_rows(len(schema))
        self.categories: dict[int, set[str]] = {}

    def _parts(self) -> Iterable[Any]:
        return (self.table.slice(start, self.step) for start in range(0, len(self.table), self.step))

    def batches(self) -> Iterator[Batch]:
        for part in self._parts():
            blank = pl.Series(dtype=pl.String).extend_constant(None, len(part))
            yield Batch.of(
                [blank if at in self.opaque else series.as_text(_plain(c)) for at, c in enumerate(part.columns)]
            )

    def holds(self, column: int) -> str:
        return f"values of type {self.schema.field(column).type}"

    def hold(self, column: int, text: str) -> str | None:
        field, dtype = self.schema.field(column), self.dtypes.get(column)
        if dtype is None:
            return None
        if not text:
            return text if field.nullable or dtype == pl.String else None
        held = series.hold(text, dtype)
        if pa.types.is_dictionary(field.type):
            return held if held in self._categories(column) else None
        if held is not None and dtype != pl.String:
            try:
                series.from_text(pl.Series([held]), dtype).to_arrow().cast(field.type)
            except pa.ArrowInvalid:  # Arrow's type is the narrower, such as whole seconds.
                return None
        return held

    def _categories(self, column: int) -> set[str]:
        if column not in self.categories:
            lists = (chunk.dictionary for part in self._parts() for chunk in _chunks(part[column]))
            self.categories[column] = {text for values in lists for text in series.as_text(_plain(values))}
        return self.categories[column]

    def exempt(self, cells: pl.DataFrame) -> pl.Series:
        return cells["column"].is_in(self.index)

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        pairs = zip(self.exempt(cells), series.locks(cells), strict=True)
        return ["the column is a stored pandas index" if index else lock for index, lock in pairs]

    def trace(self, cells: pl.DataFrame) -> pl.DataFrame:
        """NaN reads as null, so it is noted in order to be restored."""
        floats = [at for at, dtype in self.dtypes.items() if dtype.is_float()]
        blanks = cells.with_row_index("cell").filter(pl.col("value").is_null(), pl.col("column").is_in(floats))
        raws = np.full(cells.height, "", object)
        for part, inside in self._with_cells(blanks) if blanks.height else ():
            for (position,), found in inside.group_by("column"):
                is_nan = _plain(part[position]).gather(found["row"]).is_nan().fill_null(False)
                raws[found["cell"].filter(is_nan).to_numpy()] = series.NAN
        return traces(super().trace(cells)["place"], raws.tolist())

    def _with_cells(self, cells: pl.DataFrame) -> Iterator[tuple[Any, pl.DataFrame]]:
        """Each part, and those of the cells that lie in it, with rows counted from its start."""
        first = 0
        for part in self._parts():
            yield part, cells.with_columns(pl.col("row") - first).filter(pl.col("row").is_between(0, len(part) - 1))
            first += len(part)

    def typed_parts(self, edits: pl.DataFrame) -> Iterator[pl.DataFrame]:
        yield self._to_polars(self.mend(edits))

    def _to_polars(self, part: Any) -> pl.DataFrame:
        return named_frame([pl.Series(column.cast(_in_polars(column.type))) for column in part.columns], self.names)

    def mend(self, edits: pl.DataFrame) -> Any:
        return self._patched(self.table, edits)

    def _patched(self, part: Any, edits: pl.DataFrame) -> Any:
        for (position,), changes in edits.group_by("column"):
            field, old = part.schema.field(position), pa.concat_arrays(_chunks(part[position]))
            new = series.new_values(_plain(old), changes)
            new = new if field.nullable or new.dtype != pl.String else new.fill_null("")
            part = part.set_column(position, field, _replaced(old, changes["row"].to_numpy(), new.to_arrow()))
        return part


def _chunks(column: Any) -> list[Any]:
    return column.chunks if isinstance(column, pa.ChunkedArray) else [column]


def _replaced(old: Any, positions: np.ndarray, new: Any) -> Any:
    if pa.types.is_dictionary(old.type):
        new = new.cast(old.type.value_type)
        unknown = pc.unique(new.filter(pc.invert(pc.is_in(new, old.dictionary))).drop_null())
        values = pa.concat_arrays([old.dictionary, unknown])
        indices = _replaced(old.indices, positions, pc.index_in(new, values))
        return pa.DictionaryArray.from_arrays(indices, values, ordered=old.type.ordered)
    if pa.types.is_string_view(old.type):  # Arrow cannot take from views.
        return _replaced(old.cast(pa.large_string()), positions, new).cast(old.type)
    index = np.arange(len(old))
    index[positions] = len(old) + np.arange(len(new))
    return pa.concat_arrays([old, new.cast(old.type)]).take(index)
