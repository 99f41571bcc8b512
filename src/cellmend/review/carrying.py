"""Rulings for steps that name values and fixes instead of cells: those from another table, and those of format 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from cellmend.api import Result
from cellmend.decide import Answers, Decision, Policy
from cellmend.decide.decisions import cells_to_replace
from cellmend.review.journal import JournalEntry
from cellmend.review.learning import ModelProposals
from cellmend.review.rulings import VALUE, accepting, gathered, labelling, rejecting
from cellmend.review.state import without
from cellmend.review.steps import ReviewStep, Work, latest
from cellmend.table import CELL, Label, Table
from cellmend.wording import counted


@dataclass(frozen=True, eq=False)
class Carrier:
    """`first` is the `table` as it was cleaned at the start, and `proposals` are its suggestions."""

    first: Result
    proposals: ModelProposals
    table: Table

    def step(self, earlier: Sequence[ReviewStep]) -> ReviewStep | None:
        """What the steps on earlier tables decided. What the user brought by name outranks it."""
        policy = self.first.policy
        brought = {(each.column, each.value) for each in policy.decisions}
        decisions = latest(d for step in earlier for d in step.decisions if (d.column, d.value) not in brought)
        given = Work((), Policy()).after(earlier).policy.answers
        answers = Answers(given.accepted - policy.answers.ids, given.rejected - policy.answers.ids)
        if not (count := len(decisions) + len(answers.ids)):
            return None
        summary = f"Carried over {counted(count, 'decision')} from earlier tables"
        return ReviewStep("carried", summary, decisions=decisions, answers=answers)

    def rulings(self, step: ReviewStep, before: Sequence[JournalEntry] = ()) -> pl.DataFrame:
        """A label outranks a decision, even one in a later step, and a decision outranks the answer to a fix."""
        names, decided = self.table.names, self.first.decided.filter(pl.col("status").ne_missing("rejected"))
        steps = [*(entry.step for entry in before if not entry.undone), step]
        labelled = {(label.row, label.column) for each in steps for label in each.labels}
        labelled |= {(label.row, label.column) for label in self.first.examination.labels}
        fix, labels = pl.col("fix"), list(step.labels)
        parts = [rejecting(decided.filter(fix.is_in(list(step.answers.rejected))))]
        for decision in (each for each in step.decisions if each.column in names):
            column = names.index(decision.column)
            cells = decided.filter(decision.value == VALUE, column=decision.column)
            if not decision.everywhere:
                cells = cells.filter(pl.col("suggestion").eq_missing(decision.suggested))
            if decision.replacement is None:
                parts.append(rejecting(cells.remove(pl.col("row").is_in([r for r, c in labelled if c == column]))))
            else:
                rows = self._holding(decision) if decision.everywhere else cells["row"].to_list()
                given = (Label(row, column, decision.value, decision.replacement) for row in rows)
                labels += (label for label in given if (label.row, column) not in labelled)
        rulings = gathered([*parts, labelling(tuple(labels), self.table, self.first.scan.source)])
        accepted = self.proposals.cells.filter(fix.is_in(list(step.answers.accepted)), status="open")
        return gathered([accepting(without(accepted, rulings, CELL)), rulings]).with_columns(before=VALUE)

    def _holding(self, decision: Decision) -> list[int]:
        return cells_to_replace(self.table, [decision])["row"].to_list()
