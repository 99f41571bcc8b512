"""Rulings: what one step decided about each of its cells."""

from collections.abc import Iterable

import polars as pl

from cellmend.decide import Policy, decide, gather_suspects
from cellmend.decide.overrides import LABELS
from cellmend.sources import Source
from cellmend.table import CELL, PREDICTIONS, Labels, Table

# The `status` of a cell's `suggestion`, which is "accepted" or "rejected". A cell is kept as it was read by accepting
# its own value. `before` is what the page showed in it. Steps are stored in this form, so it changes only with the
# journal's version.
RULINGS = pl.Schema(
    {
        "row": pl.Int64(),
        "column": pl.String(),
        "value": pl.String(),
        "before": pl.String(),
        "suggestion": pl.String(),
        "status": pl.String(),
        "probability": pl.Float64(),
        "confidence": pl.Float64(),
        "kind": pl.String(),
        "reason": pl.String(),
        "fix": pl.String(),
        "action": pl.String(),
        "detector": pl.String(),
        "whole_row": pl.Boolean(),
    }
)
NO_RULINGS = RULINGS.to_frame()
# The columns that name one change to one cell.
CHANGE = [*CELL, "suggestion"]
VALUE = pl.col("value").fill_null("")


def gathered(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([NO_RULINGS, *parts], how="diagonal_relaxed").select(RULINGS.names()).cast(RULINGS)


def accepting(cells: pl.DataFrame) -> pl.DataFrame:
    return gathered([cells.with_columns(status=pl.lit("accepted"))])


def rejecting(cells: pl.DataFrame) -> pl.DataFrame:
    """The cells in which the change was applied get their own value back. The others stay as they are."""
    kept = accepting(cells.filter("applied").with_columns(suggestion=VALUE))
    return gathered([cells.with_columns(status=pl.lit("rejected")), kept])


def labelling(labels: Labels, table: Table, source: Source) -> pl.DataFrame:
    """The rulings that give cells their labelled values. Those that the source cannot write are left out."""
    same = [(label.row, source.names[label.column], label.value, label.value) for label in labels if not label.wrong]
    kept = pl.DataFrame(same, {name: RULINGS[name] for name in (*CELL, "value", "suggestion")}, orient="row")
    parts = [accepting(kept.with_columns(detector=pl.lit(LABELS)))]
    if wrong := tuple(label for label in labels if label.wrong):
        suspects = gather_suspects(table, PREDICTIONS.to_frame(), wrong)
        parts.append(decide(suspects, wrong, Policy(), source).filter("applied"))
    return gathered(parts)
