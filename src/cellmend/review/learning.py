"""Learn from the user's work, and measure what that changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from cellmend import engine
from cellmend.api import Result
from cellmend.api.examination import Examination, examine
from cellmend.api.model import retrain
from cellmend.api.view import View
from cellmend.decide import group_findings
from cellmend.labels import Checked
from cellmend.review.steps import Work

# Rows chosen ahead, so that a quick user never waits for the model.
AHEAD = 20
# Labels have stopped helping once this many rows in a run held no surprise and moved under this share of the findings.
# A longer run is surer, and costs the user more rows that teach nothing.
QUIET_ROWS, QUIET_SHARE = 5, 0.02
EXAMPLES = 3  # Groups of gained repairs that are shown.


@dataclass(frozen=True, eq=False)
class Effect:
    """What a round of learning did to cells that the user has not touched. `rows` were taught since the last round."""

    rows: int
    gained: int
    withdrawn: int
    raised: int
    cleared: int
    examples: pl.DataFrame

    @property
    def moved(self) -> int:
        return self.gained + self.withdrawn + self.raised + self.cleared


def result_after(examination: Examination, work: Work) -> Result:
    """Labels and decisions take effect at once, whether or not the model has learned from them yet."""
    return Result(replace(examination, labels=work.labels), work.policy)


def learn(earlier: Examination, work: Work) -> Examination:
    """The examination that `clean` would make with this work's labels and decisions."""
    scan, model = earlier.scan, earlier.model
    checked = Checked(work.labels, scan.take(np.array([label.row for label in work.labels], np.int64)))
    if work.labels != earlier.labels:
        model = retrain(model, View(scan, scan.names, model.missing), checked)
    return examine(scan, model, checked, work.policy, counted=True, progress=lambda stage: None)


def rows_to_teach(examination: Examination, work: Work) -> tuple[int, ...]:
    model = examination.model
    if not model.table_counts.size:
        return ()
    return tuple(engine.choose_rows(model.table_counts, model.labels, model.checked, AHEAD + len(work.seen)))


def effect_of(before: Examination, after: Examination, work: Work, rows: int) -> Effect:
    old, new = (result_after(examination, work).findings for examination in (before, after))
    cell, change = ["row", "column"], ["row", "column", "suggestion"]
    gained = new.filter("applied").join(old.filter("applied"), on=change, how="anti", maintain_order="left")
    return Effect(
        rows,
        gained.height,
        old.filter("applied").join(new.filter("applied"), on=cell, how="anti").height,
        new.filter(~pl.col("applied")).join(old, on=cell, how="anti").height,
        old.filter(~pl.col("applied")).join(new, on=cell, how="anti").height,
        group_findings(gained).head(EXAMPLES),
    )


def stopped_helping(work: Work, effects: Sequence[Effect], findings: int) -> bool:
    rows = moved = 0
    for effect in reversed(effects):
        if rows < QUIET_ROWS and effect.rows > 0:
            rows, moved = rows + effect.rows, moved + effect.moved
    quiet = len(work.taught) >= QUIET_ROWS and not any(work.taught[-QUIET_ROWS:])
    return quiet and rows >= QUIET_ROWS and moved <= QUIET_SHARE * findings
