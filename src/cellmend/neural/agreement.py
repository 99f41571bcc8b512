"""A network can be sure that a rare correct value is wrong. So the default model must agree with what is applied."""

import polars as pl

from cellmend.defaults import MIN_CONFIDENCE
from cellmend.table import CELL


def with_agreement(predictions: pl.DataFrame, default: pl.DataFrame) -> pl.DataFrame:
    """A suggestion that the default model is sure of takes its sort of change. Any other is a replacement.

    One that both are sure of joins the default model's fix. A change to a whole row is taken whole from that model,
    as a network flags each cell alone.
    """
    repair, sure = [*CELL, "suggestion"], pl.col("confidence") >= MIN_CONFIDENCE
    moves = default.filter("whole_row").join(predictions.filter("whole_row"), "row", "semi")
    cells = predictions.remove(pl.col("whole_row")).join(moves, CELL, "anti")
    confirmed = default.filter(sure, ~pl.col("whole_row")).select(*repair, "change", "fix", "action")
    both = sure & pl.col("change_default").is_not_null()
    own_fix = pl.when(pl.col("change") == "replacement").then("fix").otherwise(pl.col("fix") + "-unconfirmed")
    cells = cells.join(confirmed, repair, "left", suffix="_default").with_columns(
        change=pl.coalesce("change_default", pl.lit("replacement")),
        fix=pl.when(both).then("fix_default").otherwise(own_fix),
        action=pl.when(both).then("action_default").otherwise("action"),
    )
    return pl.concat([cells.select(moves.columns), moves]).sort(CELL)
