"""Verdicts joined with what their cells hold: all that deciding needs, so that it can be redone without the table."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cellmend.decide.decisions import CELLS, Decision, cells_to_replace
from cellmend.table import VERDICTS, Labels, Table

SUSPECTS = pl.Schema({**VERDICTS, "value": pl.String()})
CELL = CELLS.names()


def values_at(chunk: Table, cells: pl.DataFrame) -> pl.Series:
    """What the chunk holds in each of the cells, given by `row` and `column`."""
    columns, positions = cells["column"].to_numpy(), np.searchsorted(chunk.rows, cells["row"].to_numpy())
    order = np.argsort(columns, kind="stable")
    used, starts = np.unique(columns[order], return_index=True)
    parts = [pl.Series("value", [], pl.String)]
    for position, group in zip(used, np.split(order, starts[1:]), strict=False):
        column = chunk.columns[position]
        parts.append(column.values.gather(column.codes[positions[group]]).alias("value"))
    # Adding "" copies the text, which would otherwise keep the whole chunk's in memory.
    return pl.concat(parts).gather(np.argsort(order)) + ""


def gather_suspects(
    chunk: Table, verdicts: pl.DataFrame, labels: Labels = (), decisions: Sequence[Decision] = ()
) -> pl.DataFrame:
    """SUSPECTS: a chunk's verdicts and, with a null probability, the other cells that the user wants changed."""
    suspects = verdicts.select(VERDICTS.names()).cast(VERDICTS)
    corrected = [(label.row, label.column) for label in labels if label.wrong]
    if corrected or decisions:
        wanted = pl.DataFrame(corrected, CELLS, orient="row").filter(
            pl.col("row").is_in(pl.Series(chunk.rows).implode())
        )
        wanted = pl.concat([wanted, cells_to_replace(chunk, decisions)]).unique()
        suspects = pl.concat([suspects, wanted.join(suspects, on=CELL, how="anti")], how="diagonal")
    return suspects.with_columns(values_at(chunk, suspects))
