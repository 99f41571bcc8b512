"""What the user said of cells and values, in place of what a model says. A label outranks a decision."""

from collections.abc import Sequence

import polars as pl

from cellmend.decide.policy import Policy
from cellmend.table import CELL, Fix, Labels

VALUE, SUGGESTION, TRUTH = pl.col("value").fill_null(""), pl.col("suggestion"), pl.col("truth")

# The `detector` of a change that the user made.
LABELS, DECISIONS = "labels", "decisions"
LABELLED = Fix(LABELS, "Correct", detail="as labelled")
DECIDED = Fix(DECISIONS, "Replace", detail="as decided")
REFORMATTED = Fix("reformatted-labels", "Rewrite", detail="as in your labels, which a spreadsheet may have changed")
RESPELT = Fix("respell", "Respell", detail="like the rest of the column")

_DECISIONS = {
    "column": pl.Int32,
    "old": pl.String,
    "truth": pl.String,
    "everywhere": pl.Boolean,
    "suggested": pl.String,
}
_LABELS = {"row": pl.Int64, "column": pl.Int32, "labelled": pl.String, "truth": pl.String}


def in_fix(fix: Fix, names: Sequence[str]) -> dict[str, pl.Expr]:
    """The columns that put cells in a fix of their own column."""
    named = {"fix": list(map(fix.id, names)), "action": list(map(fix.action, names))}
    return {key: pl.lit(pl.Series(texts)).gather("column") for key, texts in named.items()} | {
        "whole_row": pl.lit(False)
    }


def with_fallbacks(cells: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """A cell whose fix was rejected still gets the sure respelling that the suggestion included."""
    rejected = cells.filter(pl.col("status") == "rejected", pl.col("fallback").is_not_null())
    if rejected.is_empty():
        return cells
    respelt = rejected.with_columns(
        suggestion="fallback",
        kind=pl.lit("format"),
        reason=pl.lit("it is written unlike the rest of its column"),
        status=pl.lit("applied"),
        **in_fix(RESPELT, names),
    )
    return pl.concat([cells, respelt])


def with_decisions(cells: pl.DataFrame, policy: Policy, names: Sequence[str]) -> pl.DataFrame:
    listed = [
        (names.index(d.column), d.value, d.replacement, d.everywhere, d.suggested)
        for d in policy.decisions
        if d.column in names
    ]
    if not listed:
        return cells
    decisions = pl.DataFrame(listed, _DECISIONS, orient="row")
    # The user decided on the cells that were listed, so a weak suspect with the same suggestion is not replaced.
    seen = (pl.col("probability") > policy.min_probability) | TRUTH.is_null()
    decided = (
        cells.with_columns(old=VALUE)
        .join(decisions, on=["column", "old"])
        .filter(pl.col("everywhere") | (seen & SUGGESTION.eq_missing(pl.col("suggested"))))
        .sort("everywhere", maintain_order=True)
        .unique(CELL, keep="first")
    )
    # A value that is replaced wherever it occurs is also replaced where a repair would produce it.
    mapping = decisions.filter("everywhere").drop_nulls("truth").select("column", "truth", suggestion="old")
    others = cells.join(decided, on=CELL, how="anti").join(mapping, on=["column", "suggestion"], how="left")
    mapped = pl.when(TRUTH.is_not_null()).then(pl.format("{}; and you decided to replace that value", "reason"))
    others = others.with_columns(suggestion=pl.coalesce(TRUTH, SUGGESTION), reason=mapped.otherwise("reason"))
    replaced = _given(decided.drop_nulls("truth"), DECIDED, DECISIONS, "you decided to replace this value", names)
    return pl.concat([others.select(cells.columns), replaced.select(cells.columns)])


def with_labels(cells: pl.DataFrame, labels: Labels, suspects: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """`suspects` tell which cells hold null, which a label spells as ""."""
    if not labels:
        return cells
    given, corrected = _corrected(labels, suspects)
    settled = _given(corrected, LABELLED, LABELS, "you corrected this cell", names)
    return pl.concat([cells.join(given, on=CELL, how="anti"), settled.select(cells.columns)])


def with_reformatted(suspects: pl.DataFrame, labels: Labels, names: Sequence[str]) -> pl.DataFrame:
    """Labels that a spreadsheet may have made are suggestions to ask about. No model may change their cells."""
    if not labels:
        return suspects
    given, corrected = _corrected(labels, suspects)
    reason = "your labels have this value, but a spreadsheet could have made the change on its own"
    asked = _given(corrected, REFORMATTED, LABELS, reason, names).with_columns(confidence=0.5)
    return pl.concat([suspects.join(given, on=CELL, how="anti"), asked.select(suspects.columns)])


def _corrected(labels: Labels, suspects: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    given = pl.DataFrame([(each.row, each.column, each.value, each.truth) for each in labels], _LABELS, orient="row")
    corrected = given.filter(pl.col("labelled") != TRUTH).join(suspects.with_columns(held=True), on=CELL, how="left")
    return given, corrected.with_columns(value=pl.when("held").then("value").otherwise("labelled"))


def _given(cells: pl.DataFrame, fix: Fix, detector: str, reason: str, names: Sequence[str]) -> pl.DataFrame:
    """Cells whose `truth` the user gave, as accepted changes. The model's kind stays if it saw the same error."""

    def bare(text: pl.Expr) -> pl.Expr:
        return text.str.to_lowercase().str.replace_all(r"[\W_]", "")

    def digits(text: pl.Expr) -> pl.Expr:
        return text.str.replace_all(r"\D", "").str.strip_chars("0")

    respelt = (bare(VALUE) == bare(TRUTH)) | ((digits(VALUE) == digits(TRUTH)) & (digits(TRUTH) != ""))
    kind = (
        pl.when(TRUTH.eq_missing(SUGGESTION)).then("kind")
        .when((VALUE == "") | (TRUTH == "")).then(pl.lit("missing"))
        .when(respelt).then(pl.lit("format"))
        .when(pl.col("kind").is_not_null()).then("kind")
        .when((VALUE.str.head(2) == TRUTH.str.head(2)) | (VALUE.str.tail(2) == TRUTH.str.tail(2))).then(pl.lit("typo"))
        .otherwise(pl.lit("conflict"))
    )  # fmt: skip
    return cells.with_columns(
        probability=1.0,
        kind=kind,
        reason=pl.lit(reason),
        suggestion=TRUTH,
        confidence=1.0,
        change=pl.lit("replacement"),
        detector=pl.lit(detector),
        fallback=pl.lit(None, pl.String),
        status=pl.lit("accepted"),
        **in_fix(fix, names),
    )
