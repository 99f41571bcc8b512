"""The user's standing decisions about values, which hold for any file with these columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellmend.table import Table

CELLS = pl.Schema({"row": pl.Int64, "column": pl.Int32})


@dataclass(frozen=True)
class Decision:
    """Replace `value` in a column, or keep it if `replacement` is None.

    A decision holds `everywhere` the value occurs, or else only in the cells for which a model suggests `suggested`:
    a value that contradicts one row may be right in all the others.
    """

    column: str
    value: str
    replacement: str | None = None
    everywhere: bool = True
    suggested: str | None = None


def cells_to_replace(chunk: Table, decisions: Sequence[Decision]) -> pl.DataFrame:
    """The CELLS that are to be replaced whatever a model says."""
    found = [pl.DataFrame(schema=CELLS)]
    for position, column in enumerate(chunk.columns):
        values = [d.value for d in decisions if d.column == column.name and d.everywhere and d.replacement is not None]
        if values:
            rows = chunk.rows[column.values.fill_null("").is_in(values).to_numpy()[column.codes]]
            found.append(pl.DataFrame({"row": rows, "column": np.full(len(rows), position)}).cast(CELLS))
    return pl.concat(found)
