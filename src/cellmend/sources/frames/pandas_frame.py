"""A pandas frame. Rows and columns go by position, so any index and any column labels come back as they were."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

from cellmend.sources.source import Batch, Source, batch_rows, named_frame
from cellmend.sources.typed import StorageType, decimal, kind_of, sort_of, text_of, text_series
from cellmend.table import public_names

# By numpy's letter for a type. Other columns go by the classes of their values.
KINDS = {"b": "bool", "i": "int", "u": "int", "f": "float", "m": "duration"}
# Arrow types without text, whose values pandas may be unable to look at.
TEXTLESS = (pa.types.is_nested, pa.types.is_binary_view, pa.types.is_run_end_encoded)


class PandasFrame(Source):
    name = "the frame"
    typed = True

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.names = public_names(map(str, frame.columns))
        self.columns = [_Column(frame.iloc[:, position]) for position in range(frame.shape[1])]
        self.opaque = frozenset(at for at, column in enumerate(self.columns) if column.opaque)

    def batches(self) -> Iterator[Batch]:
        step = batch_rows(len(self.names))
        for start in range(0, len(self.frame), step):
            yield Batch.of([column.texts(slice(start, start + step)) for column in self.columns])

    def holds(self, column: int) -> str:
        return f"values of type {self.columns[column].dtype}"

    def hold(self, column: int, text: str) -> str | None:
        try:
            return text_of(self.columns[column].value(text)) or ""
        except (ValueError, TypeError, OverflowError, NotImplementedError):
            return None

    def indexed_row(self, key: int) -> int | None:
        index = self.frame.index
        if not pd.api.types.is_any_real_numeric_dtype(index.dtype) or key not in index:
            return None
        return next((at for at in np.flatnonzero(index == key).tolist() if at != key), None)

    def mend(self, edits: pl.DataFrame) -> pd.DataFrame:
        frame = self.frame.copy()
        for (position,), changes in edits.group_by("column"):
            column = self.columns[position]
            values = {text: column.value(text) for text in changes["value"].unique()}
            sparse = isinstance(column.dtype, pd.SparseDtype)  # Such an array cannot be assigned to.
            mended = (column.series.sparse.to_dense() if sparse else column.series).array.copy()
            for (text,), cells in changes.group_by("value"):
                mended[cells["row"].to_numpy()] = column.null if values[text] is None else values[text]
            series = pd.Series(mended, index=frame.index, dtype=column.series.dtype)
            frame.isetitem(position, _as_type(series, frame.dtypes.iloc[position]))  # type: ignore[arg-type]
        return frame

    def typed_parts(self, edits: pl.DataFrame) -> Iterator[pl.DataFrame]:
        columns = (_workable(column).reset_index(drop=True) for _, column in self.mend(edits).items())
        numbered = pd.DataFrame({str(at): column for at, column in enumerate(columns)})
        yield named_frame(pl.DataFrame(numbered).get_columns(), self.names)


class PandasSeries(PandasFrame):
    name = "the series"

    def __init__(self, given: "pd.Series[Any]") -> None:
        super().__init__(given.to_frame())
        self.label = given.name

    def as_given(self, frame: pd.DataFrame) -> "pd.Series[Any]":
        series = frame.iloc[:, 0]
        series.name = self.label
        return series


def _as_type(series: "pd.Series[Any]", dtype: Any) -> "pd.Series[Any]":
    if isinstance(dtype, pd.ArrowDtype):  # pandas' own conversion does not know every type of Arrow's.
        return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(series).cast(dtype.pyarrow_dtype)), series.index)
    return series if series.dtype == dtype else series.astype(dtype)


def _workable(series: "pd.Series[Any]") -> "pd.Series[Any]":
    """The same values in a type that pandas can filter and factorize, as it cannot big-endian ones or string views."""
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and not dtype.isnative:
        return _as_type(series, dtype.newbyteorder("="))
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_string_view(dtype.pyarrow_dtype):
        return _as_type(series, pd.ArrowDtype(pa.large_string()))
    return series


class _Column:
    def __init__(self, series: "pd.Series[Any]") -> None:
        self.series = _workable(series)
        self.dtype = self.series.dtype

    @cached_property
    def sorts(self) -> Counter[type | str]:
        values = self.dtype.categories if isinstance(self.dtype, pd.CategoricalDtype) else self.series.dropna()
        if values.dtype != object and not pd.api.types.is_string_dtype(values.dtype):
            values = values[:1]  # All are of one class.
        sorts = Counter(map(sort_of, values.tolist()))
        sorts[type(None)] = len(self.series) - int(self.series.count())
        return sorts

    @cached_property
    def opaque(self) -> bool:
        if isinstance(self.dtype, pd.ArrowDtype) and any(is_of(self.dtype.pyarrow_dtype) for is_of in TEXTLESS):
            return True
        return any(isinstance(sort, type) and not kind_of(sort) for sort in self.sorts if sort is not type(None))

    @cached_property
    def type(self) -> StorageType:
        kind = KINDS.get(self.dtype.kind)
        return StorageType(kind) if kind else StorageType.counted(self.sorts)

    @cached_property
    def null(self) -> Any:
        """The column's own mark for a missing value."""
        return next(iter(self.series[self.series.isna().to_numpy()]), None)

    def texts(self, rows: slice) -> pl.Series:
        part = self.series.iloc[rows]
        if self.opaque:
            return pl.Series([None] * len(part), dtype=pl.String)
        if self.dtype == object:  # 1, 1.0 and True are equal, so these are not taken by distinct value.
            values = np.where(part.isna(), np.array(None), part.to_numpy()).tolist()
            return text_series(values if self.sorts.keys() <= {str, "", type(None)} else list(map(text_of, values)))
        codes, distinct = pd.factorize(part)
        narrow = self.dtype.kind == "f"  # Python's floats would show a float32's noise.
        texts = [*map(text_of, np.asarray(distinct) if narrow else distinct.tolist()), None]
        return text_series(texts).gather(codes % len(texts))

    def value(self, text: str) -> Any:
        """The value for `text`. Raises if the column's type would have to change to hold it."""
        if self.dtype.kind == "f" and text:
            value = self.series.array[:0].to_numpy(na_value=np.nan).dtype.type(text)
            if decimal(text) != decimal(str(value)):
                raise ValueError(text)
        else:
            value = self.type.value(text)
        if value is None and isinstance(self.dtype, np.dtype) and self.dtype.kind in "biu":
            raise ValueError("this type has no blank")
        if value is None or self.dtype == object:
            return value
        if isinstance(self.dtype, pd.CategoricalDtype):
            if value not in self.dtype.categories:
                raise ValueError(text)
            return value
        if isinstance(value, datetime) and (value.tzinfo is None) != (self.series.dt.tz is None):
            raise ValueError(text)
        held = pd.Series([value], dtype=self.dtype).iloc[0]
        if held != value:
            raise ValueError(text)
        return value if self.dtype.kind == "f" else held
