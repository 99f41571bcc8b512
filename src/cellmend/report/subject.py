"""What a report is about, and the tallies that its charts draw."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from cellmend.decide import Outlook, group_findings

# The stretches that a table's rows are cut into, to show where its errors lie.
STRETCHES = 40


class Tally(NamedTuple):
    """The findings of one column or of one kind. `spread` counts them in each stretch of rows."""

    name: str
    changed: int
    suspected: int
    spread: list[int]

    @property
    def total(self) -> int:
        return self.changed + self.suspected


@dataclass(frozen=True, eq=False)
class Subject:
    """A cleaned table. `settings` pairs the name of each setting with its value in words."""

    name: str
    rows: int
    names: tuple[str, ...]
    findings: pl.DataFrame
    outlook: Outlook
    min_confidence: float
    notes: tuple[str, ...]
    settings: tuple[tuple[str, str], ...]

    @cached_property
    def columns(self) -> list[Tally]:
        """The columns that have findings, the worst first."""
        return self._tallies("column")

    @cached_property
    def sound(self) -> list[str]:
        """The other columns."""
        troubled = {tally.name for tally in self.columns}
        return [name for name in self.names if name not in troubled]

    @cached_property
    def kinds(self) -> list[Tally]:
        return self._tallies("kind")

    @cached_property
    def changed(self) -> pl.DataFrame:
        return group_findings(self.findings.filter("applied"))

    @cached_property
    def left(self) -> pl.DataFrame:
        return group_findings(self.findings.filter(~pl.col("applied")))

    def _tallies(self, by: str) -> list[Tally]:
        grouped = self.findings.group_by(by, maintain_order=True).agg(
            changed=pl.col("applied").sum(),
            suspected=(~pl.col("applied")).sum(),
            stretches=pl.col("row") * STRETCHES // max(self.rows, 1),
        )
        spreads = (np.bincount(each.to_numpy(), minlength=STRETCHES).tolist() for each in grouped["stretches"])
        tallies = map(Tally, grouped[by], grouped["changed"], grouped["suspected"], spreads)
        return sorted(tallies, key=lambda tally: -tally.total)
