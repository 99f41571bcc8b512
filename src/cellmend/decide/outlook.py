"""What the findings add up to: their groups, and how far the cleaned table can be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Outlook:
    """Cells `changed` and only `suspected`, the changes expected to be wrong, and the errors left among all of these.

    Errors that were not noticed are in no figure: nothing in a table says how many there are.
    """

    changed: int
    suspected: int
    expected_wrong: float
    expected_remaining: float

    @property
    def findings(self) -> int:
        return self.changed + self.suspected


def outlook(findings: pl.DataFrame) -> Outlook:
    applied = findings["applied"]
    wrong = float((1 - findings["confidence"].filter(applied)).sum())
    left = float(findings["probability"].filter(~applied).sum())
    return Outlook(int(applied.sum()), int((~applied).sum()), wrong, wrong + left)


def group_findings(findings: pl.DataFrame) -> pl.DataFrame:
    """One line for each (column, value, suggestion), the largest first. `row` and `reason` are its first cell's."""
    return group_runs([findings])


def group_runs(runs: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The same for findings that come in runs of rows, of which one is in memory at a time."""
    parts = [_added_up(run.with_columns(pl.col("value").fill_null(""), cells=1)) for run in runs]
    groups = parts[0] if len(parts) == 1 else _added_up(pl.concat(parts))
    means = groups.with_columns(pl.col("probability", "confidence") / pl.col("cells"))
    return means.sort("cells", descending=True, maintain_order=True)


def _added_up(lines: pl.DataFrame) -> pl.DataFrame:
    return lines.group_by("column", "value", "suggestion", maintain_order=True).agg(
        pl.col("cells", "applied").cast(pl.Int64).sum(),
        pl.col("probability", "confidence").sum(),
        pl.col("kind", "reason", "row").first(),
    )
