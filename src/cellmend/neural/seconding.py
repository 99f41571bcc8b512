"""In a clean table a network is sure of rare correct values. So a repair of its own can be made to need a second."""

import polars as pl

# How confident of the same repair the default model must be.
SECOND = 0.9


def seconded(verdicts: pl.DataFrame, default: pl.DataFrame) -> pl.DataFrame:
    """Mark as guesses, which are never applied, the suggestions that the default model would not apply too."""
    repair = ["row", "column", "suggestion"]
    sure = default.filter(pl.col("confidence") >= SECOND, ~pl.col("guess")).select(*repair, seconded=True)
    joined = verdicts.join(sure, repair, "left", maintain_order="left")
    return joined.with_columns(guess=pl.col("guess") | pl.col("seconded").is_null()).drop("seconded")
