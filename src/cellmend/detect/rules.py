"""Rules as evidence: they add to any model's verdicts, and a doubtful one changes no finding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from cellmend.defaults import MIN_CONFIDENCE
from cellmend.detect.predictions import Predictor
from cellmend.profile.table_counts import Chunks
from cellmend.rules import Rule
from cellmend.rules.conflicts import breaks
from cellmend.rules.nearest import nearest_listed
from cellmend.rules.standing import Standing, weigh
from cellmend.rules.survey import survey
from cellmend.table import CELL, PREDICTIONS, Column, Fix, Labels, Table

RULES = "rules"
OBEY = Fix("rules", "Change", detail="to obey your rules")

# That a row which breaks a believed rule on its own holds an error, and that a repeat of a unique value does.
BELIEF = 0.95
REPEAT = 0.6
# That the error is in the chosen cell, when that is a dependency's right side, and when it is one of several.
IN_DEPENDENT = 0.85
IN_CHOSEN = 0.65
# A doubtful rule's exceptions are listed among the weak suspects only.
DOUBTFUL = 0.2
# Votes for the cell to blame. Two broken rules that share a key outvote their own right sides; a model's suspicion
# of a cell counts by how far it is beyond even odds, so that a toss-up leaves the rule its direction.
VOTES_FOR_ONLY, VOTES_FOR_LIKELIEST, VOTES_FOR_OTHER, VOTES_FOR_SUSPECT = 3.0, 1.0, 0.6, 5.0
# A rule's own suggestion stays below the default threshold for applying it, unless it is a listed value but for case
# or spaces. A suggestion that the model also makes rises above it once the rule's blame reaches CONFIRMING.
UNCONFIRMED = 0.8
CONFIRMING = 0.9
# What a value on the user's list of valid ones cannot be. It can still be the wrong value for its row.
MISSPELLINGS = ["typo", "format", "missing", "outlier"]


@dataclass(frozen=True, eq=False)
class Ruled:
    """A model together with the rules' standing on the table being cleaned."""

    model: Predictor
    standings: tuple[Standing, ...]
    labels: Labels

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(note for standing in self.standings for note in standing.notes)

    @property
    def violations(self) -> int:
        """Rows at fault, added up over every rule, doubtful or not."""
        return sum(standing.violations for standing in self.standings)

    def predict(self, chunk: Table, counted: bool = True) -> pl.DataFrame:
        predictions = self.model.predict(chunk, counted)
        for standing in self.standings:
            if not standing.doubt and not standing.rule.paired:
                predictions = _restrain(predictions, standing.rule, chunk)
        charges = [_charges(s, chunk).with_columns(rule=i) for i, s in enumerate(self.standings) if s.violations]
        return (
            _merge(predictions, _choose_cells(pl.concat(charges), predictions, self.labels)) if charges else predictions
        )


def with_rules(
    model: Predictor, rules: Sequence[Rule], chunks: Chunks, labels: Labels = (), counted: bool = True
) -> Ruled:
    """Count the rules' violations in a table and decide which rules to believe."""
    standings = weigh(survey(rules, chunks), chunks, labels, lambda rows: model.predict(rows, counted))
    return Ruled(model, standings, labels)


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


def _charges(standing: Standing, chunk: Table) -> pl.DataFrame:
    """One line for each cell of each row at fault, with what the rule would say were that cell the wrong one."""
    rule, faults = standing.rule, standing.survey.faults(chunk)
    at, blame, believed = faults["at"].to_numpy(), pl.col("blame"), not standing.doubt
    faults = faults.with_columns(row=chunk.rows[at].astype(np.int64), twin=False)
    if rule.valid_values and believed:
        faults = faults.drop("usual", "twin").with_columns(value=chunk.columns[rule.likeliest].texts().gather(at))
        nearest = nearest_listed(faults["value"].unique(), rule.valid_values).rename({"listed": "usual"})
        faults = faults.join(nearest, on="value", how="left")

    def charge(column: int) -> pl.DataFrame:
        only, likeliest = len(rule.columns) == 1, column == rule.likeliest
        share = 1 if only else IN_DEPENDENT if column == rule.dependent else IN_CHOSEN
        # Squared, so that two rows against one is a suspicion and five against one a finding.
        probability = pl.lit(REPEAT) if rule.unique else BELIEF * share * blame**2
        votes = VOTES_FOR_ONLY if only else VOTES_FOR_LIKELIEST if likeliest else VOTES_FOR_OTHER
        return faults.select(
            "row",
            column=pl.lit(column, pl.Int32),
            believed=believed,
            votes=votes * (blame if believed else blame / 100),
            charge=probability if believed else pl.lit(DOUBTFUL),
            broken=pl.lit(f"breaks the {'rule' if believed else 'doubtful rule'} {rule.title}"),
            evidence="evidence",
            rule_fix=pl.lit(OBEY.id(chunk.names[column])),
            rule_action=pl.lit(OBEY.action(chunk.names[column])),
            offer=pl.when(pl.lit(likeliest and believed)).then("usual"),
            sure=pl.when("twin").then(BELIEF).otherwise(UNCONFIRMED * probability * blame),
            confirms=(blame >= CONFIRMING) & (standing.proven or not rule.paired),
        )

    return pl.concat(map(charge, rule.columns))


def _choose_cells(charges: pl.DataFrame, predictions: pl.DataFrame, labels: Labels) -> pl.DataFrame:
    """Give each violation to its likeliest cell, and keep the gravest charge against each cell."""
    schema = {"row": pl.Int64, "column": pl.Int32, "known": pl.Float64}
    known = pl.DataFrame([(label.row, label.column, float(label.wrong)) for label in labels], schema, orient="row")
    suspicion = (pl.coalesce("known", "probability", 0.0) - 0.5).clip(0)
    return (
        charges.join(known, on=CELL, how="left")
        .filter(pl.col("known").ne_missing(0))
        .join(predictions.select(*CELL, "probability"), on=CELL, how="left")
        .with_columns(votes=(pl.col("votes").sum().over(CELL) + VOTES_FOR_SUSPECT * suspicion).round(6))
        .sort("votes", "column", descending=True)
        .unique(["row", "rule"], keep="first", maintain_order=True)
        .sort("believed", pl.col("offer").is_not_null(), "charge", "rule", descending=True)
        .with_columns(pl.col("charge").max().over(CELL))
        .unique(CELL, keep="first", maintain_order=True)
        .drop("known", "probability")
    )


def _merge(predictions: pl.DataFrame, charges: pl.DataFrame) -> pl.DataFrame:
    # A doubtful rule speaks only of cells about which the model says nothing.
    believed = pl.col("believed")
    charges = pl.concat([charges.filter(believed), charges.filter(~believed).join(predictions, on=CELL, how="anti")])
    before, confidence = pl.col("probability").fill_null(0), pl.col("confidence").fill_null(0)
    charge, offer, sure = pl.col("charge"), pl.col("offer"), pl.col("sure")
    after = 1 - (1 - before) * (1 - charge)
    ruled = charge.is_not_null() & ((charge > 0.5) | (before <= 0.5))
    replaced = offer.is_not_null() & (sure > confidence)
    confirmed = pl.col("confirms") & (offer == pl.col("suggestion")) & (confidence > 0.5)
    reasons = pl.col("broken") + pl.when(before > 0.5).then("; " + pl.col("reason")).otherwise(
        ": " + pl.col("evidence")
    )
    by_rule = (confirmed | replaced).fill_null(False)
    new_confidence = (
        pl.when(confirmed)
        .then(pl.max_horizontal(confidence, pl.min_horizontal(after, 1 - (1 - confidence) * (1 - sure))))
        .when(replaced)
        .then(sure)
        .otherwise(confidence)
    )
    band = pl.when(new_confidence >= MIN_CONFIDENCE).then(pl.lit("")).otherwise(pl.lit("-doubtful"))
    merged = predictions.join(charges, on=CELL, how="full", coalesce=True).select(
        *CELL,
        probability=pl.coalesce(after, "probability"),
        kind=pl.when(ruled).then(pl.lit("rule")).otherwise("kind"),
        reason=pl.when(ruled).then(reasons).otherwise("reason"),
        suggestion=pl.when(replaced).then(offer).otherwise("suggestion"),
        confidence=new_confidence,
        # The user's rule says that the value cannot be true.
        change=pl.when(by_rule).then(pl.lit("correction")).otherwise(pl.col("change").fill_null("replacement")),
        detector=pl.when(by_rule | pl.col("detector").is_null()).then(pl.lit(RULES)).otherwise("detector"),
        fix=pl.when(by_rule).then(pl.col("rule_fix") + band).otherwise("fix"),
        action=pl.when(by_rule).then("rule_action").otherwise("action"),
        whole_row=pl.col("whole_row").fill_null(False) & ~by_rule,
        fallback="fallback",
    )
    return merged.cast(PREDICTIONS).sort(CELL)
