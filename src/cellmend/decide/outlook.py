"""What the findings add up to: their groups, and how far the cleaned table can be trusted."""

from dataclasses import dataclass

import polars as pl

from cellmend.decide.findings import MIN_PROBABILITY


@dataclass(frozen=True)
class Outlook:
    """Cells `changed` and only `suspected`; how many changes are likely wrong, and how many errors remain."""

    changed: int
    suspected: int
    expected_wrong: float
    expected_remaining: float


def outlook(findings: pl.DataFrame, missed: float) -> Outlook:
    """`missed` is the model's estimate of the share of errors that it does not find."""
    applied, probability = findings["applied"], findings["probability"]
    wrong = float((1 - findings["confidence"].filter(applied)).sum())
    likely = probability > MIN_PROBABILITY
    unfound = float(probability.filter(likely).sum()) * missed / max(1 - missed, 0.05)
    left = float(probability.filter(likely & ~applied).sum())
    return Outlook(int(applied.sum()), int((~applied).sum()), wrong, wrong + left + unfound)


def group_findings(findings: pl.DataFrame) -> pl.DataFrame:
    """One line for each (column, value, suggestion), the largest first. `row` and `reason` are its first cell's."""
    groups = findings.group_by("column", pl.col("value").fill_null(""), "suggestion", maintain_order=True).agg(
        pl.len().cast(pl.Int64).alias("cells"),
        pl.col("applied").sum().cast(pl.Int64),
        pl.col("probability", "confidence").mean(),
        pl.col("kind", "reason", "row").first(),
    )
    return groups.sort("cells", descending=True, maintain_order=True)
