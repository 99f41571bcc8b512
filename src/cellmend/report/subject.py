"""What a report is about: a table's fixes by what became of them, and the counts that its charts draw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from cellmend.decide import Outlook, fixes_of

# What became of a fix. Cells are only `suspected` if their true value is unknown, or cannot be written.
SECTIONS = ("open", "applied", "accepted", "rejected", "suspected")
# The stretches that a table's rows are cut into, to show where its errors lie.
STRETCHES = 40

SECTION = pl.col("section")


def sectioned(decided: pl.DataFrame) -> pl.DataFrame:
    """DECIDED cells with their `section`, the `key` of their fix within it, and the text `before` the change."""
    status = pl.col("status")
    unfixed = status.is_null() | (status.is_in(["applied", "accepted"]) & ~pl.col("applied"))
    section = pl.when(unfixed).then(pl.lit("suspected")).otherwise(status)
    return decided.with_columns(
        section=section,
        key=section + "/" + pl.when(unfixed).then("column").otherwise(pl.coalesce("fix", "column")),
        action=pl.when(unfixed).then("Check {cell} in " + pl.col("column")).otherwise("action"),
        before=pl.col("before" if "before" in decided.columns else "value").fill_null(""),
    )


def changes_of(cells: pl.DataFrame) -> pl.DataFrame:
    """A line for each distinct change among `sectioned` cells, the largest first, with the `rows` that it is in."""
    return (
        cells.group_by("key", "column", "before", "suggestion", maintain_order=True)
        .agg(pl.col("reason", "detector").first(), pl.col("confidence").mean(), cells=pl.len(), rows="row")
        .sort("cells", descending=True, maintain_order=True)
    )


class FindingCounts(NamedTuple):
    """The findings of one column or of one kind. `spread` counts them in each stretch of rows."""

    changed: int = 0
    open: int = 0
    suspected: int = 0
    spread: tuple[int, ...] = ()

    @property
    def total(self) -> int:
        return self.changed + self.open + self.suspected


@dataclass(frozen=True, eq=False)
class Subject:
    """A cleaned table.

    Attributes:
        types: What each column was taken for, in the table's order. None if it was not checked.
        cells: `sectioned` cells.
        settings: The name of each setting, with its value in words.
        places: Where people find some cells, given by `row` and `column`.
        written: Whether the changes were made. Otherwise the table was only checked.
        user: Who answered the fixes.
    """

    name: str
    rows: int
    types: Mapping[str, str | None]
    cells: pl.DataFrame
    outlook: Outlook
    notes: tuple[str, ...]
    settings: tuple[tuple[str, str], ...]
    places: Callable[[pl.DataFrame], pl.Series]
    written: bool = True
    user: str = "the user"

    @cached_property
    def fixes(self) -> pl.DataFrame:
        """FIXES with a line for each `key`, so that a fix whose cells fared differently has several."""
        as_fixes = self.cells.with_columns(fix="key", value="before", status=pl.lit("open"))
        parts = pl.col("key").str.splitn("/", 2).struct.rename_fields(["section", "id"]).struct.unnest()
        return fixes_of([as_fixes]).drop("status").rename({"id": "key"}).with_columns(parts)

    def section(self, name: str) -> pl.DataFrame:
        return self.fixes.filter(section=name)

    @cached_property
    def totals(self) -> dict[str, tuple[int, int]]:
        """The fixes and the cells in each section."""
        counts = self.fixes.group_by("section").agg(pl.len(), pl.col("cells").sum())
        return dict.fromkeys(SECTIONS, (0, 0)) | {name: (fixes, cells) for name, fixes, cells in counts.rows()}

    @cached_property
    def columns(self) -> dict[str, FindingCounts]:
        """Every column, those with most findings first."""
        found = self._counts("column")
        return found | {name: FindingCounts() for name in self.types if name not in found}

    @cached_property
    def kinds(self) -> dict[str, FindingCounts]:
        return self._counts("kind")

    def _counts(self, by: str) -> dict[str, FindingCounts]:
        listed = self.cells.filter(SECTION != "rejected")
        grouped = listed.group_by(by, maintain_order=True).agg(
            changed=pl.col("applied").sum(),
            open=(SECTION == "open").sum(),
            suspected=(SECTION == "suspected").sum(),
            stretches=pl.col("row") * STRETCHES // max(self.rows, 1),
        )
        spreads = (tuple(np.bincount(each.to_numpy(), minlength=STRETCHES).tolist()) for each in grouped["stretches"])
        counts = map(FindingCounts, grouped["changed"], grouped["open"], grouped["suspected"], spreads)
        return dict(sorted(zip(grouped[by], counts, strict=True), key=lambda pair: -pair[1].total))
