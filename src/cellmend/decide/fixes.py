"""The fixes of a table: its suggestions, grouped into questions that have one answer each."""

from collections.abc import Iterable

import polars as pl

from cellmend.table import FIXES
from cellmend.table.fix import describe

EXAMPLES = 3
# Open fixes are ranked by their cells times this power of their confidence: one with many wrong cells is rejected
# whole, and the answer then repairs nothing.
CONFIDENCE_POWER = 6

# A fix is open while any of its cells is.
_STATUSES = pl.Enum(["open", "accepted", "applied", "rejected"])


def fixes_of(runs: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The FIXES of DECIDED cells that come in runs of rows. The open ones are first, by what an answer is worth."""
    changes = pl.concat(map(_changes, runs))
    changes = changes.group_by("fix", "column", "before", "after", maintain_order=True).agg(
        pl.col("cells", "rows", "confidence").sum(), pl.col("action").first(), pl.col("status").min()
    )
    cells = pl.col("cells").sum()
    fixes = changes.group_by(id="fix", maintain_order=True).agg(
        pl.col("action", "column").first(),
        cells=cells,
        values=pl.col("before").n_unique(),
        rows=pl.col("rows").sum(),
        examples=pl.struct("before", "after").sort_by("cells", descending=True, maintain_order=True).head(EXAMPLES),
        confidence=pl.col("confidence").sum() / cells,
        status=pl.col("status").min(),
    )
    descriptions = [describe(*each) for each in fixes.select("action", "cells", "values", "rows").iter_rows()]
    # The same question about another column is likely to get the same answer.
    accepted, rejected = (
        (pl.col("status") == answer).sum().over(pl.col("id").str.split(":").list.last())
        for answer in ("accepted", "rejected")
    )
    worth = pl.col("cells") * pl.col("confidence") ** CONFIDENCE_POWER * (1 + accepted) / (1 + accepted + rejected)
    return (
        fixes.with_columns(description=pl.Series(descriptions, dtype=pl.String))
        .sort("status", worth, "id", descending=[False, True, False])
        .select(FIXES.names())
        .cast(FIXES)
    )


def _changes(decided: pl.DataFrame) -> pl.DataFrame:
    return (
        decided.drop_nulls("fix")
        .with_columns(first_in_row=pl.col("row").is_first_distinct().over("fix"))
        .group_by("fix", "column", before=pl.col("value").fill_null(""), after="suggestion", maintain_order=True)
        .agg(
            pl.col("confidence").sum(),
            pl.col("action").first(),
            pl.col("status").cast(_STATUSES).min(),
            cells=pl.len().cast(pl.Int64),
            rows=pl.col("first_in_row").sum().cast(pl.Int64),
        )
    )
