"""A user's frame and labels, parsed once into the arrays that detectors, repairs and encoders share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import type_of_target

from cellmend.errors import InputError
from cellmend.ml.fields import Field, Texts, as_texts
from cellmend.table import Bools, Floats, Ints, public_names

UNKNOWN = -1
# Four folds, and a fifth of each kept for the report, need a few rows each.
MIN_ROWS = 10
# The index holds a probability for every candidate, row and class.
MAX_CLASSES = 500


@dataclass(frozen=True, eq=False)
class DatasetLayout:
    """The columns and classes of the training table."""

    fields: tuple[Field, ...]
    target: str
    classes: NDArray[Any]

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def where(self, numeric: bool) -> list[int]:
        return [position for position, field in enumerate(self.fields) if field.numeric == numeric]

    def codes(self, labels: Any) -> Ints:
        """Each label's position among the classes, or UNKNOWN."""
        known, given = (pd.Index(np.asarray(each, dtype=object)) for each in (self.classes, labels))
        return np.asarray(known.get_indexer(given))

    def read(self, frame: Any) -> "Dataset":
        """Parse rows whose columns are in the training table's order. Their labels are unknown."""
        columns = [field.read(cells) for field, cells in zip(self.fields, columns_of(frame), strict=True)]
        numbers, texts = (np.column_stack(part) for part in zip(*columns, strict=True))
        return Dataset(self, numbers, texts, np.full(len(numbers), UNKNOWN))

    def read_labelled(self, frame: Any, y: Any) -> "Dataset":
        """Parse the rows that have a label."""
        data = self.read(frame)
        labels, filled = _labels(y, len(data))
        codes = self.codes(labels)
        if (codes == UNKNOWN).any():
            raise InputError(f"no training row has the class '{labels[codes.argmin()]}': correct or drop those rows")
        return replace(data.take(np.flatnonzero(filled)), labels=codes)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Cells by row and column: a cell is a number, or a text, or blank (NaN and "").

    A training row whose label is UNKNOWN is discarded. A row to predict whose label is known is predicted as that.
    """

    layout: DatasetLayout
    numbers: Floats
    texts: Texts
    labels: Ints

    @staticmethod
    def learn(frame: Any, y: Any) -> "Dataset":
        """Infer the layout of a training table, and parse the rows that have a label."""
        columns = columns_of(frame)
        labels, _ = _labels(y, len(columns[0]))
        if len(labels) < MIN_ROWS:
            raise InputError(f"too few rows: {len(labels)} samples have a label, and at least {MIN_ROWS} are needed")
        if type_of_target(labels, raise_unknown=True) == "continuous":
            raise InputError("Unknown label type: the target is continuous; group its values into classes")
        classes, sizes = np.unique(labels, return_counts=True)
        if len(classes) > min(MAX_CLASSES, max(len(labels) // 2, 2 * MIN_ROWS)):
            raise InputError(f"the target has {len(classes):,} different values; group them into fewer classes")
        if len(classes) < 2:
            raise InputError(f"the target has only one class, '{classes[0]}': give rows of at least two classes")
        if len(labels) - sizes.max() < 2:
            raise InputError(
                f"too few rows: all but one are of the class '{classes[sizes.argmax()]}'; give more of another"
            )
        *names, target = public_names([*(str(cells.name) for cells in columns), str(getattr(y, "name", "") or "y")])
        fields = tuple(Field.infer(name, cells) for name, cells in zip(names, columns, strict=True))
        return DatasetLayout(fields, target, classes).read_labelled(frame, y)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> "Dataset":
        return Dataset(self.layout, self.numbers[rows], self.texts[rows], self.labels[rows])

    def sample(self, size: int, seed: int) -> "Dataset":
        return self.take(np.random.default_rng(seed).permutation(len(self))[:size])

    def unlabelled(self) -> "Dataset":
        return replace(self, labels=np.full(len(self), UNKNOWN))

    def blanks(self) -> Bools:
        return np.asarray(np.isnan(self.numbers) & (self.texts == ""))

    def differs(self, other: "Dataset") -> Bools:
        same = (self.numbers == other.numbers) | (np.isnan(self.numbers) & np.isnan(other.numbers))
        return np.asarray(~same if self.texts is other.texts else ~same | (self.texts != other.texts))

    def put(self, cells: Bools, numbers: Floats | float, texts: Texts | str) -> "Dataset":
        """Replace the given cells. The new contents broadcast, so they may be one value for each column."""
        given = np.broadcast_to(np.asarray(texts, dtype=object), cells.shape)[cells]
        # Texts are slow to copy and to compare, so a change to numbers alone shares them.
        mended = self.texts
        if (given != mended[cells]).any():
            mended = mended.copy()
            mended[cells] = given
        return replace(self, numbers=np.where(cells, numbers, self.numbers), texts=mended)

    def column(self, position: int) -> "pd.Series[Any]":
        return self.layout.fields[position].typed(self.numbers[:, position], self.texts[:, position])

    def spell(self, position: int) -> Texts:
        return self.layout.fields[position].spell(self.numbers[:, position], self.texts[:, position])

    def frame(self, target: bool = False) -> pd.DataFrame:
        columns = {name: self.column(position) for position, name in enumerate(self.layout.names)}
        if target:
            labels = np.array([*self.layout.classes.tolist(), None], dtype=object)[self.labels]
            columns[self.layout.target] = pd.Series(labels, dtype=object)
        return pd.DataFrame(columns)


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer):
        if not 0 <= random_state < 2**32:
            raise InputError(f"the seed is {random_state}: give a whole number from 0 to {2**32 - 1}")
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def as_frame(table: Any) -> pd.DataFrame | pl.DataFrame:
    """A pandas or polars frame as it is, and anything that is like a 2D array as a frame."""
    table = table.collect() if isinstance(table, pl.LazyFrame) else table
    if not isinstance(table, pl.DataFrame | pd.DataFrame):
        # numpy would turn the numbers in a list of mixed rows into text.
        cells = np.array(table, dtype=object) if isinstance(table, list) else table
        return pd.DataFrame(check_array(cells, dtype=None, ensure_all_finite=False)).infer_objects()
    if 0 in table.shape:
        raise InputError(f"the table has {table.shape[0]} rows and {table.shape[1]} columns: give at least one of each")
    return table


def columns_of(frame: pd.DataFrame | pl.DataFrame) -> "Sequence[pd.Series[Any]]":
    if isinstance(frame, pl.DataFrame):
        # numpy gets a matrix from a struct or an array column.
        return [pd.Series(c.to_list() if c.dtype.is_nested() else c.to_numpy(), name=c.name) for c in frame]
    return [cells.rename(name if isinstance(name, str) else f"x{name}") for name, cells in frame.items()]


def _labels(y: Any, rows: int) -> tuple[NDArray[Any], Bools]:
    """The labels that are not blank, and which rows those are."""
    if y is None:
        raise InputError("BoostClean requires y to be passed, but the target y is None")
    given = y.astype(object) if isinstance(y, pd.Series) else y
    cells = pd.Series(column_or_1d(np.asarray(given, dtype=object if isinstance(y, list) else None), warn=True))
    if len(cells) != rows:
        raise InputError(f"the table has {rows} rows but the target has {len(cells)}: give one label for each row")
    filled = np.array([bool(text.strip()) for text in as_texts(cells)], dtype=bool)
    return cells[filled].infer_objects().to_numpy(), filled
