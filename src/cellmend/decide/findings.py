"""The one place that decides what happens to a suspect cell: apply its repair, only suggest it, or leave it alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from cellmend.decide.decisions import Decision
from cellmend.decide.suspects import SUSPECTS
from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY
from cellmend.errors import InputError
from cellmend.sources import Source
from cellmend.table import CELL, FINDINGS, Labels

VALUE, SUGGESTION = pl.col("value").fill_null(""), pl.col("suggestion")
BY_USER = pl.col("by_user")


@dataclass(frozen=True)
class Policy:
    """The user's terms. Columns in `skip`, by position, still serve as evidence. Values in `missing` count as blank."""

    min_confidence: float = MIN_CONFIDENCE
    min_probability: float = MIN_PROBABILITY
    skip: frozenset[int] = frozenset()
    missing: frozenset[str] = frozenset()
    decisions: tuple[Decision, ...] = ()

    def __post_init__(self) -> None:
        for option, share in (("--min-confidence", self.min_confidence), ("--min-probability", self.min_probability)):
            if not 0 <= share <= 1:
                raise InputError(f"{option} is {share}; give a probability from 0 to 1, such as 0.9")


def decide(suspects: pl.DataFrame, labels: Labels, policy: Policy, source: Source) -> pl.DataFrame:
    """Turn SUSPECTS into FINDINGS. A label outranks a decision by value, and both outrank the model."""
    suspects = suspects.with_columns(by_user=False)
    cells = suspects.filter(~pl.col("column").is_in(list(policy.skip | source.opaque)))
    cells = cells.filter(~source.exempt(cells) | (pl.col("kind") == "rule"))
    if policy.missing:  # A mark is no error in itself: it takes a rule, or evidence of what belongs in the cell.
        unfounded = (SUGGESTION.fill_null("") == "") | pl.col("guess").fill_null(False)
        cells = cells.filter(~(VALUE.is_in(list(policy.missing)) & unfounded & (pl.col("kind") != "rule")))
    cells = _with_labels(_with_decisions(cells, policy, source.names), labels, suspects)
    sure = BY_USER | (SUGGESTION.is_not_null() & (pl.col("confidence") >= policy.min_confidence)).fill_null(False)
    guess = pl.col("guess").fill_null(False) & ~BY_USER
    likely = pl.col("probability") > policy.min_probability
    cells = as_held(cells.filter(likely | (sure & ~guess)), source)
    locks = pl.Series(source.locks(cells), dtype=pl.String)
    obstacle = pl.coalesce(
        pl.lit(locks),
        pl.when(~pl.col("fits")).then(pl.lit("the column cannot hold the suggestion")),
        pl.when(guess).then(pl.lit("the suggestion is a guess")),
    )
    explained = pl.concat_str(pl.col("reason").str.strip_suffix("."), pl.lit("; not applied, as "), obstacle)
    return (
        cells.with_columns(
            applied=sure & obstacle.is_null(),
            reason=pl.when(sure & obstacle.is_not_null()).then(explained).otherwise("reason"),
        )
        .filter(likely | pl.col("applied"))
        .sort(CELL)
        .with_columns(column=pl.lit(pl.Series(source.names)).gather("column"))
        .select(FINDINGS.names())
        .cast(FINDINGS)
    )


def as_held(cells: pl.DataFrame, source: Source) -> pl.DataFrame:
    """Spell suggestions as the source would, and say whether each `fits`.

    Those that change nothing there, such as 1.50 for the number 1.5, are dropped.
    """
    distinct = cells.select("column", "suggestion").drop_nulls().unique()
    held = pl.Series("held", [source.hold(*pair) for pair in distinct.iter_rows()], pl.String)
    return (
        cells.join(distinct.with_columns(held), on=["column", "suggestion"], how="left")
        .with_columns(
            fits=SUGGESTION.is_null() | pl.col("held").is_not_null(), suggestion=pl.coalesce("held", SUGGESTION)
        )
        .filter(SUGGESTION.ne_missing(VALUE))
    )


def _settled(cells: pl.DataFrame, reason: str) -> pl.DataFrame:
    """Cells whose `truth` the user gave, as suspects. The model's kind stays if it saw the same error."""
    truth = pl.col("truth")

    def bare(text: pl.Expr) -> pl.Expr:
        return text.str.to_lowercase().str.replace_all(r"[\W_]", "")

    def digits(text: pl.Expr) -> pl.Expr:
        return text.str.replace_all(r"\D", "").str.strip_chars("0")

    respelt = (bare(VALUE) == bare(truth)) | ((digits(VALUE) == digits(truth)) & (digits(truth) != ""))
    kind = (
        pl.when(truth.eq_missing(SUGGESTION)).then("kind")
        .when((VALUE == "") | (truth == "")).then(pl.lit("missing"))
        .when(respelt).then(pl.lit("format"))
        .when(pl.col("kind").is_not_null()).then("kind")
        .when((VALUE.str.head(2) == truth.str.head(2)) | (VALUE.str.tail(2) == truth.str.tail(2))).then(pl.lit("typo"))
        .otherwise(pl.lit("conflict"))
    )  # fmt: skip
    settled = cells.with_columns(
        probability=1.0, kind=kind, reason=pl.lit(reason), suggestion=truth, confidence=1.0, guess=False, by_user=True
    )
    return settled.select(*SUSPECTS, "by_user")


def _with_decisions(cells: pl.DataFrame, policy: Policy, names: Sequence[str]) -> pl.DataFrame:
    if not policy.decisions:
        return cells
    schema = {
        "column": pl.Int32,
        "old": pl.String,
        "truth": pl.String,
        "everywhere": pl.Boolean,
        "suggested": pl.String,
    }
    listed = [
        (names.index(d.column), d.value, d.replacement, d.everywhere, d.suggested)
        for d in policy.decisions
        if d.column in names
    ]
    # The user decided on the cells that were listed, so a weak suspect with the same suggestion is not replaced.
    seen = (pl.col("probability") > policy.min_probability) | pl.col("truth").is_null()
    flagged = seen & SUGGESTION.eq_missing(pl.col("suggested"))
    decided = (
        cells.with_columns(old=VALUE)
        .join(pl.DataFrame(listed, schema, orient="row"), on=["column", "old"])
        .filter(pl.col("everywhere") | flagged)
        .sort("everywhere", maintain_order=True)
        .unique(CELL, keep="first")
    )
    replaced = _settled(decided.drop_nulls("truth"), "you decided to replace this value")
    return pl.concat([cells.join(decided, on=CELL, how="anti"), replaced])


def _with_labels(cells: pl.DataFrame, labels: Labels, suspects: pl.DataFrame) -> pl.DataFrame:
    if not labels:
        return cells
    schema = {"row": pl.Int64, "column": pl.Int32, "labelled": pl.String, "truth": pl.String}
    given = pl.DataFrame(
        [(label.row, label.column, label.value, label.truth) for label in labels], schema, orient="row"
    )
    corrected = given.filter(pl.col("labelled") != pl.col("truth")).join(suspects, on=CELL, how="left")
    # A label spells null as "". A suspect, where there is one, knows which of the two the cell holds.
    corrected = corrected.with_columns(value=pl.when(pl.col("by_user").is_null()).then("labelled").otherwise("value"))
    return pl.concat([cells.join(given, on=CELL, how="anti"), _settled(corrected, "you corrected this cell")])
