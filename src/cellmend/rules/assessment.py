"""Whether to believe a rule. Users' rules are often false, and a false one must not flag correct cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellmend.errors import shown
from cellmend.profile.table_counts import Chunks
from cellmend.profile.tally import scramble
from cellmend.rules.rule import Rule
from cellmend.rules.scales import blanks
from cellmend.rules.survey import Survey
from cellmend.table import Floats, Ints, Labels, Table

# The share of tested rows that may break a rule while nothing else looks wrong with them. More would let a false rule
# raise alarms; less would doubt a rule that finds errors which the model misses. The model finds broken dependencies
# itself, so those get the lowest tolerance. A rule about one row is seldom false by accident, and gets the highest.
DEPENDENCY_TOLERANCE = 0.02
PAIR_TOLERANCE = 0.05
ROW_TOLERANCE = 0.25
# Exceptions that never make a rule doubtful, so that a small table can have errors too.
FREE_EXCEPTIONS = 2
# Checked rows must confirm a rule this many times for each time they contradict it.
CONFIRMATIONS = 4
# A rule is proven when the model independently suspects this share of the rows that break it.
PROVEN_SHARE = 0.9
# Rows at fault shown to the model, for each rule. More give a steadier estimate and take longer.
EXAMINED_ROWS = 400
# Errors fall anywhere, but a false rule fails for a whole kind of row. That is a value in another column which marks
# at least this many rows at fault, this share of them, and mostly such rows. It is sought in a sample of this size.
KIND_ROWS, KIND_SHARE, KIND_PURITY = 8, 0.25, 0.7
SAMPLE_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Assessment:
    """`doubt` says why the rule is not believed. A `proven` rule may confirm a repair."""

    survey: Survey
    doubt: str | None = None
    proven: bool = False
    example: str = ""

    @property
    def rule(self) -> Rule:
        return self.survey.rule

    @property
    def violations(self) -> int:
        return self.survey.violations

    @property
    def notes(self) -> tuple[str, ...]:
        rule, notes = f"rule {self.rule.title}", []
        if self.violations:
            count = f"broken by {self.violations:,} of the {self.survey.tested:,} rows it applies to"
            doubtful = f"{rule} is doubtful and changes no cell: it is {count}, and {self.doubt}"
            notes.append(doubtful if self.doubt else f"{rule} is {count}; in one case, {self.example}")
        if any(predicate.scale == "unsure-first" for predicate in self.rule.predicates):
            notes.append(f"{rule} skips dates that read two ways, as none shows whether day or month comes first")
        return tuple(notes)


def assess(
    surveys: Sequence[Survey], chunks: Chunks, labels: Labels, predictions: Callable[[Table], pl.DataFrame]
) -> tuple[Assessment, ...]:
    """Set each rule's violations against the labels and a model's `predictions`, which know nothing of rules."""
    broken = [survey for survey in surveys if survey.violations]
    if not broken:
        return tuple(Assessment(survey) for survey in surveys)
    labelled = [label.row for label in labels]
    parts, samples = [], []
    for chunk in chunks():
        parts.append(chunk.take(rows_to_examine(broken, chunk, labelled)))
        samples.append(chunk.take(np.flatnonzero(_draw(chunk) < SAMPLE_ROWS / broken[0].size)))
    examined, sample = Table.concat(parts), Table.concat(samples)
    suspects = predictions(examined).filter(pl.col("probability") > 0.5)
    return tuple(_assess(s, examined, sample, labels, suspects) if s.violations else Assessment(s) for s in surveys)


def rows_to_examine(broken: Sequence[Survey], chunk: Table, labelled: Sequence[int]) -> Ints:
    """The positions of the rows by which rules are assessed: those with labels, and a sample of those at fault."""
    wanted, draw = np.isin(chunk.rows, labelled), _draw(chunk)
    for survey in broken:
        at = survey.faults(chunk)["at"].to_numpy()
        wanted[at[draw[at] < EXAMINED_ROWS / survey.violations]] = True
    return np.flatnonzero(wanted)


def _draw(chunk: Table) -> Floats:
    return (scramble(chunk.rows) % 2**32) / 2**32


def _assess(survey: Survey, examined: Table, sample: Table, labels: Labels, suspects: pl.DataFrame) -> Assessment:
    rule, faults = survey.rule, survey.faults(examined)
    rows = examined.rows[faults["at"].to_numpy()]
    alone = (faults["blame"].to_numpy() > 0.5) | rule.unique
    wrong = np.isin(rows, [label.row for label in labels if label.wrong and label.column in rule.columns])
    right = np.isin(rows, [label.row for label in labels if label.column == rule.likeliest]) & ~wrong
    suspected = np.isin(rows, suspects.filter(pl.col("column").is_in(rule.columns))["row"].to_numpy())

    # Of two evenly matched rows only one need be wrong.
    errors = np.where(alone, 1, 0.5).sum()
    explained = ((suspected | wrong) & ~right).sum()
    unexplained = max(errors - explained, 0) * survey.violations / len(rows)
    refuted = int((right & alone).sum())
    tolerance = PAIR_TOLERANCE if rule.dependent is None else DEPENDENCY_TOLERANCE
    doubt = None
    if refuted * CONFIRMATIONS > wrong.sum():
        doubt = f"you marked {refuted:,} of those as correct"
    elif rule.paired and not rule.unique and (kind := _kind_of_exception(survey, sample)):
        doubt = f"it fails for most rows with {kind}, so it may need that column as a condition"
    elif not rule.from_file and unexplained > FREE_EXCEPTIONS + survey.tested * (
        tolerance if rule.paired else ROW_TOLERANCE
    ):
        doubt = f"nothing else points to an error in about {round(unexplained):,} of them"
    proven = not doubt and not refuted and explained >= PROVEN_SHARE * errors
    return Assessment(survey, doubt, bool(proven), faults["evidence"][0])


def _kind_of_exception(survey: Survey, sample: Table) -> str | None:
    """A column and value that set the rows at fault apart. A model that sees the same dependency would miss this."""
    at, kinds = survey.faults(sample)["at"].to_numpy(), []
    for column in (column for position, column in enumerate(sample.columns) if position not in survey.rule.columns):
        faulty = np.bincount(column.codes[at], minlength=len(column.values)) * ~blanks(column.values)
        marks = (faulty >= max(KIND_ROWS, KIND_SHARE * len(at))) & (faulty >= KIND_PURITY * column.counts())
        for code in np.flatnonzero(marks).tolist():
            kinds.append((-faulty[code], -column.counts().max(), f"{column.name} {shown(column.values[code])}"))
    return min(kinds)[-1] if kinds else None
