"""In a clean table a network is sure of rare correct values. So the default model must agree with what it applies."""

import polars as pl

from cellmend.defaults import MIN_CONFIDENCE


def with_agreement(predictions: pl.DataFrame, default: pl.DataFrame) -> pl.DataFrame:
    """A suggestion that the default model is sure of takes its sort of change and its fix. Any other is only asked."""
    repair, taken = ["row", "column", "suggestion"], ["change", "fix", "action"]
    sure = default.filter(pl.col("confidence") >= MIN_CONFIDENCE, ~pl.col("whole_row")).select(*repair, *taken)
    joined = predictions.join(sure, repair, "left", maintain_order="left", suffix="_default")
    unconfirmed = pl.col("change_default").is_null()
    return joined.with_columns(
        change=pl.coalesce("change_default", pl.lit("replacement")),
        fix=pl.when(unconfirmed).then(pl.col("fix") + "-unconfirmed").otherwise("fix_default"),
        action=pl.coalesce("action_default", "action"),
    ).select(predictions.columns)
