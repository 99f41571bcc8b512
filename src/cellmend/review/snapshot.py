"""A review at one moment. It never changes, so pages are drawn from it without a lock."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellmend.api import Result
from cellmend.api.examination import Examination
from cellmend.api.reporting import subject_of
from cellmend.decide import group_findings
from cellmend.report import Subject
from cellmend.review.journal import Entry
from cellmend.review.learning import Effect, result_after, stopped_helping
from cellmend.review.steps import Work

# The slider's range in percent. Below it a repair is more likely wrong than right.
LOWEST, HIGHEST = 50, 100
# Names a group in an address, for as long as the server runs.
KEY = pl.struct("column", pl.col("value").fill_null(""), "suggestion").hash().cast(pl.String).alias("key")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`examination` is the latest that the model made, after the work `learned`. `failure` says why it made no more."""

    version: int
    entries: tuple[Entry, ...]
    work: Work
    learned: Work
    examination: Examination
    queue: tuple[int, ...]
    effects: tuple[Effect, ...] = ()
    failure: str | None = None

    @property
    def learning(self) -> bool:
        return not self.failure and not self.work.teaches_as(self.learned)

    @property
    def next_row(self) -> int | None:
        return next((row for row in self.queue if row not in self.work.seen), None)

    @property
    def last(self) -> Entry | None:
        """What a plain undo takes back."""
        return next((entry for entry in reversed(self.entries) if not entry.undone), None)

    @property
    def settled(self) -> bool:
        return stopped_helping(self.work, self.effects, self.result.findings.height)

    @cached_property
    def result(self) -> Result:
        return result_after(self.examination, self.work)

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.result)

    @cached_property
    def open(self) -> pl.DataFrame:
        """The findings that the user has not ruled on, each with the `key` of its group."""
        names, text = self.result.scan.names, pl.String
        labelled = [(label.row, names[label.column]) for label in self.work.labels if label.wrong]
        decided = [(d.column, d.value, d.replacement) for d in self.work.policy.decisions if d.replacement is not None]
        cells = pl.DataFrame(labelled, {"row": pl.Int64, "column": text}, orient="row")
        groups = pl.DataFrame(decided, {"column": text, "value": text, "suggestion": text}, orient="row")
        groups = groups.with_columns(confidence=1.0)  # The model may suggest the same change elsewhere, less surely.
        findings = self.result.findings.with_columns(KEY, pl.col("value").fill_null(""))
        for ruled in (cells, groups):
            findings = findings.join(ruled, on=ruled.columns, how="anti", maintain_order="left")
        return findings

    @cached_property
    def groups(self) -> pl.DataFrame:
        return group_findings(self.open).with_columns(KEY)

    @cached_property
    def curve(self) -> list[tuple[int, float]]:
        """For each place of the slider: the cells that would change, and how many of them are expected to be wrong."""
        sure = np.sort(self.result.at(LOWEST / 100).findings.filter("applied")["confidence"].to_numpy())
        starts = np.searchsorted(sure, np.arange(LOWEST, HIGHEST + 1) / 100).tolist()
        return [(len(sure) - start, float((1 - sure[start:]).sum())) for start in starts]
