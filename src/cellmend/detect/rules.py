"""The user's rules as evidence. They add to any model's predictions, and a doubtful one changes no finding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from cellmend.defaults import MIN_PROBABILITY
from cellmend.detect.calibration import Calibration
from cellmend.detect.predictions import Predictor, most_confident
from cellmend.detect.protocol import Signal
from cellmend.profile.table_counts import Chunks
from cellmend.rules import Rule
from cellmend.rules.assessment import Assessment, assess
from cellmend.rules.conflicts import breaks
from cellmend.rules.nearest import nearest_listed
from cellmend.rules.survey import survey
from cellmend.table import CELL, PREDICTIONS, Column, Fix, Labels, Table

RULES = "rules"
OBEY = Fix("rules", "Change", detail="to obey your rules")
MAY_OBEY = OBEY._replace(name="rules-doubtful")

# Votes for the cell to blame: the only one in its rule, the likeliest, another, and one that the model is sure of. Two
# broken rules that share a key outvote their own right sides.
VOTES_FOR_ONLY, VOTES_FOR_LIKELIEST, VOTES_FOR_OTHER, VOTES_FOR_SUSPECT = 3.0, 1.0, 0.6, 2.5
# The blame from which a row is clearly at fault: nine rows against one. Only then can a rule confirm a repair.
CLEAR = 0.9
# The evidence on which a rule's suggestion may be applied: the model makes it too, or it is the value but for case.
CONFIRMED, TWIN = "confirmed", "listed twin"
# What a value on the user's list of valid ones cannot be. It can still be the wrong value for its row.
MISSPELLINGS = ["typo", "format", "missing", "outlier"]


@dataclass(frozen=True, eq=False)
class Ruled:
    """A model together with each rule's assessment on the table being cleaned."""

    model: Predictor
    assessments: tuple[Assessment, ...]
    labels: Labels

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(note for assessment in self.assessments for note in assessment.notes)

    @property
    def violations(self) -> int:
        """Rows at fault, added up over every rule, doubtful or not."""
        return sum(assessment.violations for assessment in self.assessments)

    def predict(self, chunk: Table, counted: bool = True) -> pl.DataFrame:
        predictions = self.restrained(chunk, counted)
        charges = self.charges(chunk, predictions)
        return predictions if charges is None or charges.is_empty() else _merge(predictions, charges)

    def restrained(self, chunk: Table, counted: bool = True) -> pl.DataFrame:
        """The model's predictions, less what the rules about one row forbid."""
        predictions = self.model.predict(chunk, counted)
        for assessment in self.assessments:
            if not assessment.doubt and not assessment.rule.paired:
                predictions = _restrain(predictions, assessment.rule, chunk)
        return predictions

    def charges(self, chunk: Table, predictions: pl.DataFrame) -> pl.DataFrame | None:
        """The cells that the believed rules blame, each with the `grade` under which its reliability is measured."""
        broken = [each for each in self.assessments if each.violations and not each.doubt]
        charges = [_charges(assessment, chunk).with_columns(rule=at) for at, assessment in enumerate(broken)]
        return _graded(_choose_cells(pl.concat(charges), predictions, self.labels)) if charges else None


def with_rules(
    model: Predictor, rules: Sequence[Rule], chunks: Chunks, labels: Labels = (), counted: bool = True
) -> Ruled:
    """Count the rules' violations in a table and decide which rules to believe."""
    assessments = assess(survey(rules, chunks), chunks, labels, lambda rows: model.predict(rows, counted))
    return Ruled(model, assessments, labels)


def _restrain(predictions: pl.DataFrame, rule: Rule, chunk: Table) -> pl.DataFrame:
    """Withdraw suggestions that would break a rule about one row, and charges of misspelling against listed values."""
    at = chunk.positions(predictions["row"].to_numpy())
    rows = Table(tuple(replace(column, codes=column.codes[at]) for column in chunk.columns), chunk.rows[at])
    offered = Column("", predictions["suggestion"], np.arange(len(at)))
    withdrawn = np.zeros(len(at), bool)
    for position in rule.columns:
        mended = replace(rows, columns=(*rows.columns[:position], offered, *rows.columns[position + 1 :]))
        withdrawn |= (predictions["column"] == position).to_numpy() & breaks(rule.predicates, mended)
    predictions = predictions.with_columns(
        pl.when(pl.Series(~withdrawn)).then(pl.col("suggestion", "fix", "action")).name.keep(),
        confidence=pl.when(pl.Series(withdrawn)).then(0.0).otherwise("confidence"),
    )
    if rule.valid_values is None:
        return predictions
    listed = rows.columns[rule.likeliest].texts().is_in(list(rule.valid_values)).fill_null(False)
    return predictions.remove(pl.lit(listed), pl.col("column") == rule.likeliest, pl.col("kind").is_in(MISSPELLINGS))


def _charges(assessment: Assessment, chunk: Table) -> pl.DataFrame:
    """One line for each cell of each row at fault, with what the rule would say were that cell the wrong one."""
    rule, faults = assessment.rule, assessment.survey.faults(chunk)
    at, blame = faults["at"].to_numpy(), pl.col("blame")
    faults = faults.with_columns(row=chunk.rows[at].astype(np.int64), twin=False)
    if rule.valid_values and not rule.from_file:  # The detector `reference` maps values onto the list in a file.
        faults = faults.drop("usual", "twin").with_columns(value=chunk.columns[rule.likeliest].texts().gather(at))
        nearest = nearest_listed(faults["value"].unique(), rule.valid_values).rename({"listed": "usual"})
        faults = faults.join(nearest, on="value", how="left")
    lead = pl.when(blame >= CLEAR).then(pl.lit("clear")).when(blame > 0.5).then(pl.lit("outvoted"))

    def charge(column: int) -> pl.DataFrame:
        only, likeliest, name = len(rule.columns) == 1, column == rule.likeliest, chunk.names[column]
        if rule.unique:
            evidence = pl.lit("repeat")
        elif rule.paired:
            evidence = pl.lit("dependent, " if column == rule.dependent else "two rows, ") + lead.otherwise(
                pl.lit("tied")
            )
        else:
            listed = (
                pl.when("twin").then(pl.lit(TWIN)).when(pl.col("usual").is_not_null()).then(pl.lit("nearly listed"))
            )
            evidence = listed.otherwise(pl.lit("one cell" if only else "one row"))
        return faults.select(
            "row",
            column=pl.lit(column, pl.Int32),
            votes=blame * (VOTES_FOR_ONLY if only else VOTES_FOR_LIKELIEST if likeliest else VOTES_FOR_OTHER),
            grade=evidence,
            broken=pl.lit(f"breaks the rule {rule.title}"),
            evidence="evidence",
            offer=pl.when(pl.lit(likeliest)).then("usual"),
            confirms=(blame >= CLEAR) & (assessment.proven or not rule.paired),
            sure_fix=pl.lit(OBEY.id(name)),
            doubtful_fix=pl.lit(MAY_OBEY.id(name)),
            rule_action=pl.lit(OBEY.action(name)),
        )

    return pl.concat(map(charge, rule.columns))


def _choose_cells(charges: pl.DataFrame, predictions: pl.DataFrame, labels: Labels) -> pl.DataFrame:
    """Give each violation to its likeliest cell, and keep one charge against each cell, beside its prediction."""
    schema = {"row": pl.Int64, "column": pl.Int32, "known": pl.Float64}
    known = pl.DataFrame([(label.row, label.column, float(label.wrong)) for label in labels], schema, orient="row")
    # A suspicion counts by how far it is beyond even odds, so that a toss-up leaves the rule its direction.
    suspicion = (2 * pl.coalesce("known", "probability", 0.0) - 1).clip(0)
    return (
        charges.join(known, on=CELL, how="left")
        .filter(pl.col("known").ne_missing(0))
        .join(predictions, on=CELL, how="left")
        .with_columns(total=(pl.col("votes").sum().over(CELL) + VOTES_FOR_SUSPECT * suspicion).round(6))
        .sort("total", "column", descending=True)
        .unique(["row", "rule"], keep="first", maintain_order=True)
        .sort(pl.col("offer").is_not_null(), "votes", "rule", descending=True)
        .unique(CELL, keep="first", maintain_order=True)
    )


def _graded(charges: pl.DataFrame) -> pl.DataFrame:
    agreed = pl.col("confirms") & (pl.col("offer") == pl.col("suggestion")) & (pl.col("confidence") > MIN_PROBABILITY)
    return charges.with_columns(
        grade=pl.when(agreed, pl.col("grade") != TWIN).then(pl.lit(CONFIRMED)).otherwise("grade")
    )


def _merge(predictions: pl.DataFrame, charges: pl.DataFrame) -> pl.DataFrame:
    """A charged cell gets the rule's finding, with the more confident of the rule's suggestion and the model's."""
    grades = charges["grade"].unique().to_list()
    chances = [Calibration(RULES, {}).chances(Signal("rule", "", "", evidence=grade)) for grade in grades]
    wrong, right = (
        pl.col("grade").replace_strict(grades, [each[at] for each in chances], return_dtype=pl.Float64) for at in (0, 1)
    )
    suspected, sure = pl.col("probability") > MIN_PROBABILITY, pl.col("grade").is_in([CONFIRMED, TWIN])
    why = pl.when(suspected).then("; " + pl.col("reason")).otherwise(": " + pl.col("evidence"))
    # A row that is no worse than its opponent adds nothing to what the model found in it.
    charges = charges.remove(suspected, wrong <= MIN_PROBABILITY).with_columns(
        probability=pl.max_horizontal("probability", wrong), kind=pl.lit("rule"), reason=pl.col("broken") + why
    )
    offered = pl.col("offer").is_not_null()
    by_rule = charges.filter(offered | pl.col("suggestion").is_null()).with_columns(
        suggestion="offer",
        confidence=pl.when(offered).then(right).otherwise(0.0),
        change=pl.when(sure).then(pl.lit("correction")).otherwise(pl.lit("replacement")),
        detector=pl.lit(RULES),
        fix=pl.when(offered & sure).then("sure_fix").when(offered).then("doubtful_fix"),
        action=pl.when(offered).then("rule_action"),
        whole_row=False,
    )
    parts = (predictions.join(charges, on=CELL, how="anti"), by_rule, charges.drop_nulls("suggestion"))
    return most_confident(pl.concat(part.select(PREDICTIONS.names()).cast(PREDICTIONS) for part in parts))
