"""Learn from the user's labels. What comes of it is only ever proposed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from cellmend import engine
from cellmend.api import Result
from cellmend.api.examination import Examination, examine
from cellmend.api.model import retrain
from cellmend.api.view import View
from cellmend.decide import Answers
from cellmend.decide.overrides import RESPELT
from cellmend.decide.policy import ALL
from cellmend.labels import Checked
from cellmend.review.choices import schema_with
from cellmend.review.rulings import CHANGE, VALUE
from cellmend.review.state import TableState, without
from cellmend.review.steps import Work
from cellmend.table import CELL, Fix

# Rows chosen ahead, so that skipping one needs no new choice.
AHEAD = 20
RESTORE = Fix("restore", "Restore", detail="that the model no longer thinks wrong")


@dataclass(frozen=True, eq=False)
class ModelProposals:
    """What the model suggests after learning from some `work`.

    Attributes:
        cells: DECIDED cells, open if they can be written. Those that the first model did not suggest are `learned`.
        respellings: For cells whose suggestion is rejected, the sure respelling that it included.
        withdrawn: The cells that the first model suspected and this one does not.
        queue: The rows most worth teaching.
    """

    work: Work
    examination: Examination
    cells: pl.DataFrame
    respellings: pl.DataFrame
    withdrawn: pl.DataFrame
    queue: tuple[int, ...]

    @classmethod
    def of(cls, first: Result, examination: Examination, work: Work) -> Self:
        # Only the labels that the user brought are applied here. Those of the steps are among the rulings.
        result = Result(replace(examination, labels=first.examination.labels), first.policy)
        cells = result.answer(accept=ALL).decided.filter(pl.col("status").ne_missing("rejected"))
        refusing = replace(result.policy, answers=Answers(rejected=frozenset(cells["fix"].drop_nulls())))
        respellings = replace(result, policy=refusing).decided.filter(
            "applied", pl.col("fix").str.ends_with(f":{RESPELT.name}")
        )
        queue = rows_to_teach(examination, AHEAD + len(work.seen))
        return cls(work, examination, _opened(cells), _opened(respellings), cells.select(CELL).clear(), queue)

    def after(self, first: Result, work: Work) -> Self:
        """The proposals after more work. These must be the first."""
        if work.teaches_as(self.work):
            return self
        later = self.of(first, learn(first, work), work)
        old = later.cells.join(self.cells, on=CHANGE, how="semi", nulls_equal=True)
        new = without(later.cells, self.cells, CHANGE).with_columns(learned=True)
        withdrawn = without(self.cells, later.cells, CELL).select(CELL)
        return replace(later, cells=pl.concat([old, new]), withdrawn=withdrawn)

    def open_in(self, state: TableState) -> pl.DataFrame:
        """Those still to be answered, each with what its cell holds `before`.

        A cell that has been changed or answered is asked about again only for a sure suggestion of another text.
        """
        sure = (pl.col("confidence") >= self.work.policy.min_confidence) & pl.col("status").is_not_null()
        cells = self.cells.with_columns(moving=pl.len().over("row", "fix"), sure=sure)
        rejected = state.latest.filter(status="rejected")
        if self.respellings.height and rejected.height:
            respellings = self.respellings.join(rejected, on=CELL, how="semi").with_columns(sure=True)
            cells = pl.concat([cells, respellings], how="diagonal")
        cells = without(without(without(cells, state.changes, CHANGE), state.latest, CHANGE), state.labelled, CELL)
        cells = cells.hstack(state.of(cells).select(before="text", answered=pl.col("step").is_not_null()))
        untouched = pl.col("before").is_null() & ~pl.col("answered")
        cells = cells.filter(untouched | pl.col("sure")).unique(CELL, keep="first", maintain_order=True)
        # The cells of a moved row change together or not at all.
        cells = cells.remove("whole_row", pl.len().over("row", "fix") < pl.col("moving"))
        cells = cells.drop("moving", "sure", "answered")
        return pl.concat([cells, self._restorations(state)], how="diagonal") if self.withdrawn.height else cells

    def _restorations(self, state: TableState) -> pl.DataFrame:
        cells = state.changes.filter(~pl.col("whole_row"), status="applied").join(self.withdrawn, on=CELL, how="semi")
        names = cells["column"].unique().to_list()
        cells = cells.with_columns(
            before="suggestion",
            suggestion=VALUE,
            fix=pl.col("column").replace(names, list(map(RESTORE.id, names))),
            action=pl.col("column").replace(names, list(map(RESTORE.action, names))),
            reason=pl.lit("since it learned from the labels, the model no longer suspects this value"),
            confidence=0.5,  # The two models disagree.
        )
        return without(_opened(cells), state.latest, CHANGE).with_columns(learned=True)


def _opened(cells: pl.DataFrame) -> pl.DataFrame:
    return cells.with_columns(status=pl.when("applied").then(pl.lit("open")), applied=False, learned=False)


def learn(first: Result, work: Work) -> Examination:
    """The examination that `clean` would make with this work's labels and types."""
    scan, model = first.scan, first.examination.model
    rows = scan.take(np.array([label.row for label in work.labels], np.int64))
    checked = Checked(work.labels, rows, first.examination.reformatted)
    model = replace(model, setup=replace(model.setup, schema=schema_with(model.schema, work.types)))
    model = retrain(model, View(scan, scan.names, model.missing), checked)
    return examine(scan, model, checked, first.policy, counted=True, progress=lambda stage: None)


def rows_to_teach(examination: Examination, count: int) -> tuple[int, ...]:
    model = examination.model
    return tuple(engine.choose_rows(model.table_counts, model.labels, model.checked, count))
