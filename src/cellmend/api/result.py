"""What `clean` returns."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from cellmend.api.conversion import TypedConversion
from cellmend.api.examination import Examination
from cellmend.api.model import Model
from cellmend.decide import Answers, Outlook, Policy, decide, findings_of, fixes_of, group_runs, outlook
from cellmend.decide.faults import Fault, usual_fixes
from cellmend.decide.overrides import DECISIONS, LABELS
from cellmend.errors import InputError, nearest, shown
from cellmend.labels.worksheet import write_inert
from cellmend.sources import PathLike, Scan, made_from, write_table
from cellmend.store.answers import write_answers
from cellmend.store.decisions import write_groups
from cellmend.store.findings import edits_of, positioned, write_findings
from cellmend.table import Spill, public_names
from cellmend.tableschema import Schema


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A cleaned table and the reasons for it. Each part is worked out when it is first asked for."""

    examination: Examination
    policy: Policy

    @property
    def scan(self) -> Scan:
        return self.examination.scan

    @cached_property
    def _decided(self) -> Spill:
        """DECIDED cells by runs of rows. A long table's are never in memory together, unless they are asked for."""
        spill, seen = Spill(), self.examination
        for suspects, own in seen.suspects.runs():
            spill.put(decide(suspects, own(seen.labels), self.policy, self.scan.source, own(seen.reformatted)))
        return spill

    @cached_property
    def decided(self) -> pl.DataFrame:
        """The findings and the cells of rejected fixes, each with the `status` and `action` of its fix."""
        return pl.concat(self._decided)

    @property
    def _runs(self) -> Iterator[pl.DataFrame]:
        return map(findings_of, self._decided)

    @cached_property
    def findings(self) -> pl.DataFrame:
        """One row for each cell that is more likely wrong than right, or was changed."""
        return pl.concat(self._runs)

    @cached_property
    def fixes(self) -> pl.DataFrame:
        """One row for each fix: the open ones first, with the most worth answering on top."""
        return fixes_of(self._decided)

    @cached_property
    def groups(self) -> pl.DataFrame:
        """The findings by (column, value, suggestion): one line, one decision."""
        return group_runs(self._runs)

    @property
    def model(self) -> Model:
        """The model that gave this result, with its answers and decisions, to save for next month's file."""
        return replace(self.examination.model, answers=self.answers, decisions=self.policy.decisions)

    @property
    def types(self) -> dict[str, str]:
        """What each column was taken for, such as "date". A column that the model does not know is left out."""
        types = self.examination.model.types
        return {name: types[name].name for name in self.scan.names if name in types}

    @property
    def answers(self) -> Answers:
        """The answers by id. "all" and "sure" stand for the fixes that they accepted in this table, and no others."""
        given = self.policy.answers
        if given.accepted <= given.ids:
            return given
        by_model = self.findings.filter(~pl.col("detector").is_in([LABELS, DECISIONS]))["fix"].implode()
        whole = self.fixes.filter(pl.col("id").is_in(by_model), status="accepted")["id"]
        return Answers((given.accepted & given.ids) | frozenset(whole), given.rejected)

    def answer(self, accept: str | Iterable[str] = (), reject: str | Iterable[str] = ()) -> "Result":
        """The result after more answers, without running the model again.

        Args:
            accept: The ids of fixes to apply. "all" is every fix that is not rejected, and "sure" every suggestion
                that reaches `min_confidence`.
            reject: The ids of fixes to leave undone and unlisted.

        >>> import cellmend
        >>> result = cellmend.clean(pl.Series("weight", [f"{n}kg" for n in range(60, 90)] + ["172lbs"]))
        >>> result.table[-1], result.answer(accept=result.fixes["id"][0]).table[-1]
        ('172lbs', '78kg')
        """
        given = Answers.of(accept, reject)
        answered = self.with_answers(given)
        if given.ids:
            check_known(given, answered.fixes)
        return answered

    def with_answers(self, answers: Answers) -> "Result":
        """The result after answers that may also be about the fixes of other tables."""
        return replace(self, policy=replace(self.policy, answers=self.policy.answers.then(answers)))

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences about rows and columns: duplicates, totals, broken and doubtful rules."""
        return self.examination.notes

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        """What is wrong with the table as a whole, which fails `cellmend check`. Skipped columns have no faults."""
        skipped = {self.scan.names[at] for at in self.policy.skip}
        return tuple(fault for fault in self.examination.faults() if fault.column not in skipped)

    @cached_property
    def usual(self) -> int:
        """The findings that are a saved model's source's usual mess, such as its padding, which `check` lets pass."""
        model = self.examination.model
        if self.examination.met is None or self.fixes.is_empty():
            return 0
        usual = pl.col("id").is_in(usual_fixes(model.predictor, model.table_counts.sample))
        return int(self.fixes.filter(usual, pl.col("status") != "rejected")["cells"].sum())

    @cached_property
    def outlook(self) -> Outlook:
        """The number of changes, how many of them are expected to be wrong, and how many listed errors to remain."""
        figures = pl.concat(run.select("applied", "probability", "confidence") for run in self._runs)
        return outlook(figures)

    @cached_property
    def edits(self) -> pl.DataFrame:
        return pl.concat(edits_of(run, self.scan.source) for run in self._runs)

    @cached_property
    def table(self) -> Any:
        """The repaired table: the input's own kind of frame, or else polars, all text unless the input is Parquet."""
        typed = self.scan.source.mend(self.edits)
        return pl.concat(self.scan.frames(self.edits)) if typed is None else self.scan.source.as_given(typed)

    @cached_property
    def conversion(self) -> TypedConversion:
        return TypedConversion(self)

    @cached_property
    def typed(self) -> Any:
        """The repaired table with integers, decimals, dates, times, booleans and categories in place of text.

        A column with a cell that does not fit stays text, and a warning names the cell and what would clear it.

        >>> import cellmend
        >>> cellmend.clean(pl.DataFrame({"fee": ["€1.5M", "€560K", "€12K"]})).typed["fee"].to_list()
        [1500000, 560000, 12000]
        """
        frame = self.conversion.frame()
        for note in self.conversion.notes:
            warnings.warn(note, stacklevel=3)
        return frame

    @cached_property
    def schema(self) -> Schema:
        """The Table Schema of the repaired table, to `save`, edit and pass back as `schema`."""
        return self.conversion.schema()

    def at(self, min_confidence: float) -> "Result":
        """The same result cut at another confidence, without running the model again."""
        return replace(self, policy=replace(self.policy, min_confidence=min_confidence))

    def write(self, path: PathLike, *, typed: bool = False) -> None:
        """Write the repaired table, or the `typed` one. Untyped, in the input's format, only repaired cells differ."""
        if not typed:
            write_table(self.scan, self.edits, path)
            return
        self.conversion.write(path)
        for note in self.conversion.notes:
            warnings.warn(note, stacklevel=2)

    def write_findings(self, path: PathLike) -> None:
        """Write the findings as CSV or .xlsx, to read, or to edit and pass to `apply` or `undo`."""
        with made_from(self.scan.source, path):
            write_findings(path, self.findings, self.scan.source)

    def write_groups(self, path: PathLike) -> None:
        """Write the groups and the answers as CSV or .xlsx, to decide on and pass back as `decisions`."""
        with made_from(self.scan.source, path):
            write_groups(path, self.groups, self.scan.chunks(), self.answers)

    def write_answers(self, path: PathLike) -> None:
        """Add the answers and the open fixes to a CSV or .xlsx file, to fill in and pass back as `decisions`."""
        with made_from(self.scan.source, path):
            write_answers(path, self.fixes, self.answers)

    def write_quarantine(self, path: PathLike) -> None:
        """Write a copy of the repaired rows that still hold a suspected error, each with its number and suspects."""
        left = (
            self.findings.filter(~pl.col("applied"))
            .group_by("row", maintain_order=True)
            .agg(pl.col("column").str.join(", "))
        )
        rows, first, parts = left["row"].to_numpy(), 0, []
        for frame in self.scan.frames(self.edits):
            parts.append(
                frame[rows[np.searchsorted(rows, first) : np.searchsorted(rows, first + frame.height)] - first]
            )
            first += frame.height
        kept = pl.concat(parts)
        *_, row, suspects = public_names([*self.scan.names, "row", "suspected"])
        with made_from(self.scan.source, path):
            write_inert(path, kept.hstack([left["row"].alias(row), left["column"].alias(suspects)]))

    def report(self, path: PathLike, *, written: bool = True) -> None:
        """Write one self-contained HTML page: the columns, each fix and who decided it, and the settings.

        Args:
            path: The file to write.
            written: Whether the cleaned table is kept. If not, the page says that the table was only checked.
        """
        from cellmend.api.reporting import subject_of
        from cellmend.report import write_report

        with made_from(self.scan.source, path):
            write_report(path, subject_of(self, written=written))

    def update(self, findings: PathLike) -> None:
        """Write the repairs into the database, in one transaction. The `findings` are saved first, for `undo`."""
        self.scan.source.check_updatable()
        self.write_findings(findings)

        def record(stored: pl.DataFrame) -> None:
            write_findings(findings, self.findings.update(stored, on=["row", "column"]), self.scan.source)

        self.scan.source.update(positioned(self.findings.filter("applied"), self.scan.source), record)

    def _repr_html_(self) -> str:
        from cellmend.api.reporting import subject_of
        from cellmend.report import brief

        return brief(subject_of(self))

    def __repr__(self) -> str:
        rows, totals = len(self.scan), self.outlook
        return f"<Result: {rows:,} rows, {totals.changed:,} cells changed, {totals.suspected:,} more suspected>"


def check_known(answers: Answers, fixes: pl.DataFrame) -> None:
    if unknown := answers.ids - {*(known := fixes["id"].to_list())}:
        advice = nearest(min(unknown), known) if known else "none was found"
        raise InputError(f"there is no fix {shown(min(unknown))}; {advice}")
