"""What every source offers: its cells as text, and a way to write new text back. It knows nothing of cleaning."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

import polars as pl

from cellmend.errors import InputError
from cellmend.sources.inputs import InputFile
from cellmend.sources.outputs import PRIVATE, SHARED
from cellmend.sources.paths import Format

# Larger batches repeat less work on values and take more memory.
BATCH_CELLS = 5_000_000


def batch_rows(width: int) -> int:
    return max(BATCH_CELLS // max(width, 1), 1)


def named_frame(columns: Sequence[pl.Series], names: Sequence[str]) -> pl.DataFrame:
    """A frame with exactly these names: polars' constructor would rename a column that has an empty one."""
    frame = pl.DataFrame({str(position): column for position, column in enumerate(columns)})
    frame.columns = list(names)
    return frame


@dataclass(frozen=True)
class Batch:
    """Consecutive rows as text, in columns called "0", "1" and so on.

    `uneven` lists the rows, by position in the batch, whose fields cannot be matched to the header.
    """

    cells: pl.DataFrame
    uneven: Sequence[int] = ()

    @classmethod
    def of(cls, columns: Sequence[Any], uneven: Sequence[int] = ()) -> "Batch":
        return cls(pl.DataFrame({str(i): pl.Series(c, dtype=pl.String) for i, c in enumerate(columns)}), uneven)


# Where a person finds a cell, and what the source needs, besides the cell's text, to restore it exactly.
TRACES = pl.Schema({"place": pl.String, "raw": pl.String})


def traces(places: Sequence[str] | pl.Series, raws: Sequence[str] | None = None) -> pl.DataFrame:
    return pl.DataFrame({"place": places, "raw": raws or [""] * len(places)}, TRACES)


class Edit(NamedTuple):
    """New text for a cell. `raw` is given when an edit restores a cell, and comes from its trace."""

    row: int
    column: int
    value: str | None
    raw: str | None


def each_edit(edits: pl.DataFrame) -> list[Edit]:
    """An EDITS frame, with or without a column `raw`, in the order of the file."""
    if "raw" not in edits.columns:
        edits = edits.with_columns(raw=pl.lit(None, pl.String))
    return list(map(Edit._make, edits.sort("row", "column").select(Edit._fields).iter_rows()))


@dataclass(frozen=True)
class StandIn:
    """The format that is written by default for an input that cannot be written back as it came.

    `reason` ends the sentence that tells the user so: "The output is .xlsx, as .xls files are not written".
    """

    suffix: str
    reason: str


class Source(ABC):
    """A table somewhere. The `cells` given to a method have columns `row`, `column` (a position) and `value`."""

    name: str  # For messages. It never holds a password.
    names: tuple[str, ...]
    file: InputFile | None = None
    format: Format | None = None  # What `write` writes. None for frames and databases, which are exported instead.
    stand_in: StandIn | None = None  # Without a `format`, the table is converted to it from its text or types.
    typed: bool = False  # Whether `mend` gives a frame. The `opaque` columns of such a source have no text.
    opaque: frozenset[int] = frozenset()  # Columns of nested or binary values, which pass through.
    lead: int = 0  # Leading rows that hold titles and the header instead of data.

    @abstractmethod
    def batches(self) -> Iterator[Batch]:
        """One pass over the rows."""

    def holds(self, column: int) -> str:
        """What the column can hold, as the end of the sentence "It holds …"."""
        return "values of one type"

    def hold(self, column: int, text: str) -> str | None:
        """How `text` would read once written to this column, or None if the column cannot hold it."""
        return text

    def indexed_row(self, key: int) -> int | None:
        """The position of a row that the source's own index calls `key`, if that is not the row at position `key`."""
        return None

    @property
    def title(self) -> str:
        """The name for a page that is sent on, without the folders, host or user."""
        return Path(self.name).name

    @property
    def path(self) -> Path | None:
        """The user's file or folder that holds the table. Nothing is ever written over it or into it."""
        return self.file.path if self.file and not self.file.copied else None

    def exempt(self, cells: pl.DataFrame) -> pl.Series:
        """For each cell, whether only its user may call it wrong: the source says that it is right, or is no data."""
        return pl.repeat(False, cells.height, eager=True)

    def check_convertible(self, edits: pl.DataFrame) -> None:
        """Raise InputError if the cells' texts with these EDITS would not be the table that the source then holds."""
        return

    @property
    def mode(self) -> int:
        """The most permissions that a new file with this table's values may have: others get no more than here."""
        try:
            return PRIVATE | (self.path.stat().st_mode & SHARED) if self.path else SHARED
        except OSError:  # It has been moved since it was read.
            return PRIVATE

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        """For each cell, why it must not be written, or None. The cells may have their `suggestion` too."""
        return [None] * cells.height

    def trace(self, cells: pl.DataFrame) -> pl.DataFrame:
        """The TRACES of these cells."""
        return traces("row " + cells["row"].cast(pl.String))

    def write(self, edits: pl.DataFrame, stream: IO[bytes]) -> None:
        """Write the source again in its own format, with these EDITS and no other change."""
        raise TypeError(f"{self.name} has no format of its own")

    def mend(self, edits: pl.DataFrame) -> Any | None:
        """A typed frame with these EDITS, or None if the source's frame is its text."""
        return None

    def as_given(self, frame: Any) -> Any:
        """A frame like those of `mend`, in the shape in which the user gave the table."""
        return frame

    def typed_parts(self, edits: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """What `mend` gives, as one polars frame or several."""
        raise TypeError(f"{self.name} has no types")

    def find_again(self, changes: pl.DataFrame) -> pl.Series:
        """The rows that cells are in now, given the `row` and the `place` that they had when they were traced."""
        return changes["row"]

    def check_updatable(self) -> None:
        raise InputError(f"only a database is updated in place; write {self.name} to a new file with -o")

    def update(self, changes: pl.DataFrame, record: Callable[[pl.DataFrame], None] | None = None) -> None:
        """Put each cell's `suggestion` in place of its `value`, in all of the cells or in none.

        Before that is final, `record` gets the cells in which a trigger stored something else, if there are any:
        their `row`, `column` by name, and that text as `suggestion`.
        """
        self.check_updatable()

    def places(self, rows: Sequence[int], column: int = 0) -> list[str]:
        """Where people find these rows' cells in one column, such as "line 12"."""
        cells = pl.DataFrame({"row": rows, "column": [column] * len(rows), "value": [""] * len(rows)})
        return self.trace(cells)["place"].to_list()

    def locate(self, row: int, column: int = 0) -> str:
        return f"{self.name} {self.places([int(row)], column)[0]}"
