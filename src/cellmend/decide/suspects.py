"""Predictions joined with what their cells hold: all that deciding needs, so it can be redone without the table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf

import numpy as np
import polars as pl

from cellmend.decide.decisions import CELLS, Decision, cells_to_replace
from cellmend.table import CELL, PREDICTIONS, Labels, Spill, Table

# Suspects decided at once, at least. Each step copies them, so fewer take less memory and more queries.
RUN = 50_000

SUSPECTS = pl.Schema({**PREDICTIONS, "value": pl.String()})


def values_at(chunk: Table, cells: pl.DataFrame) -> pl.Series:
    """What the chunk holds in each of the cells, given by `row` and `column`."""
    columns, positions = cells["column"].to_numpy(), np.searchsorted(chunk.rows, cells["row"].to_numpy())
    order = np.argsort(columns, kind="stable")
    used, starts = np.unique(columns[order], return_index=True)
    parts = [pl.Series("value", [], pl.String)]
    for position, group in zip(used, np.split(order, starts[1:]), strict=False):
        column = chunk.columns[position]
        parts.append(column.values[column.codes[positions[group]]].alias("value"))
    # Adding "" copies the text, which would otherwise keep the whole chunk's in memory.
    return pl.concat(parts)[np.argsort(order)] + ""


def gather_suspects(
    chunk: Table, predictions: pl.DataFrame, labels: Labels = (), decisions: Sequence[Decision] = ()
) -> pl.DataFrame:
    """SUSPECTS: a chunk's predictions and, with a null probability, the other cells that the user wants changed."""
    suspects = predictions.select(PREDICTIONS.names()).cast(PREDICTIONS)
    corrected = [(label.row, label.column) for label in labels if label.wrong]
    if corrected or decisions:
        wanted = pl.DataFrame(corrected, CELLS, orient="row").filter(
            pl.col("row").is_in(pl.Series(chunk.rows).implode())
        )
        wanted = pl.concat([wanted, cells_to_replace(chunk, decisions)]).unique()
        suspects = pl.concat(
            [suspects, wanted.join(suspects, on=CELL, how="anti").with_columns(whole_row=False)], how="diagonal"
        )
    return suspects.with_columns(values_at(chunk, suspects))


@dataclass(frozen=True, eq=False)
class Suspected:
    """The SUSPECTS of a whole table, spilled by chunk. `labelled` are the cells that the user corrected."""

    labelled: pl.DataFrame
    spill: Spill = field(default_factory=Spill)
    firsts: list[int] = field(default_factory=list)

    def add(self, chunk: Table, suspects: pl.DataFrame) -> None:
        """Chunks come in the table's order."""
        self.firsts.append(int(chunk.rows[0]) if len(chunk) else 0)
        self.spill.put(suspects)

    def runs(self) -> Iterator[tuple[pl.DataFrame, Callable[[Labels], Labels]]]:
        """The suspects of runs of rows, and a filter for their labels. Labelled cells in the margins are included."""
        held: list[pl.DataFrame] = []
        first: float = 0
        for part, end in zip(self.spill, [*self.firsts[1:], inf], strict=True):
            held.append(part)
            if end < inf and sum(each.height for each in held) < RUN:
                continue
            suspects = pl.concat(held)
            if self.labelled.height:
                inside = self.labelled.filter(pl.col("row").is_between(first, end, "left"))
                suspects = pl.concat([suspects, inside.join(suspects, on=CELL, how="anti")])
            yield suspects, partial(_between, first, end)
            held, first = [], end


def _between(first: float, end: float, labels: Labels) -> Labels:
    return tuple(label for label in labels if first <= label.row < end)
