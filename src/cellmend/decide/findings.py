"""From suspects to findings: what the policy and the user say of each cell, and what its source allows."""

import polars as pl

from cellmend.decide.overrides import SUGGESTION, VALUE, with_decisions, with_fallbacks, with_labels, with_reformatted
from cellmend.decide.policy import Policy
from cellmend.sources import Source
from cellmend.table import CELL, FINDINGS, Labels

STATUS = pl.col("status")

# The findings, and the cells of rejected fixes, with what it takes to describe each fix.
DECIDED = pl.Schema({**FINDINGS, "action": pl.String(), "status": pl.String(), "whole_row": pl.Boolean()})


def decide(
    suspects: pl.DataFrame, labels: Labels, policy: Policy, source: Source, reformatted: Labels = ()
) -> pl.DataFrame:
    """Turn SUSPECTS into DECIDED cells. `reformatted` are labels that a spreadsheet may have made."""
    names = source.names
    cells = with_reformatted(suspects, reformatted, names)
    moves = _moves(cells)
    cells = cells.filter(~pl.col("column").is_in(list(policy.skip | source.opaque)))
    cells = cells.filter(~source.exempt(cells) | (pl.col("kind") == "rule"))
    if policy.missing:  # A mark is no error in itself: it takes a rule, or evidence of what belongs in the cell.
        unfounded = (SUGGESTION.fill_null("") == "") | (pl.col("confidence") < policy.min_confidence)
        marked = VALUE.is_in(list(policy.missing)) & ~pl.col("whole_row")
        cells = cells.remove(marked, unfounded, pl.col("kind") != "rule")
    cells = with_fallbacks(cells.with_columns(status=policy.status()), names)
    cells = with_labels(with_decisions(cells, policy, names), labels, suspects, names)

    wanted = STATUS.is_in(["applied", "accepted"]).fill_null(False)
    likely = pl.col("probability") > policy.min_probability
    cells = as_held(cells.filter(likely | wanted), source)
    unfit = pl.when(~pl.col("fits")).then(pl.lit("the column cannot hold the suggestion"))
    cells = cells.with_columns(obstacle=pl.coalesce(pl.lit(pl.Series(source.locks(cells), dtype=pl.String)), unfit))
    if moves.height:
        cells = _kept_together(cells, moves)
    obstacle, sure = pl.col("obstacle"), pl.col("confidence") >= policy.min_confidence
    why = pl.when(wanted).then(obstacle).when(sure & (STATUS == "open")).then(pl.lit("the value could be true"))
    explained = pl.concat_str(pl.col("reason").str.strip_suffix("."), pl.lit("; not applied, as "), why)
    return (
        cells.with_columns(applied=wanted & obstacle.is_null(), reason=pl.coalesce(explained, "reason"))
        .filter(likely | pl.col("applied"))
        .sort(CELL)
        .with_columns(column=pl.lit(pl.Series(names)).gather("column"))
        .select(DECIDED.names())
        .cast(DECIDED)
    )


def findings_of(decided: pl.DataFrame) -> pl.DataFrame:
    """The FINDINGS. The cells of a rejected fix are not listed."""
    return decided.filter(STATUS.ne_missing("rejected")).select(FINDINGS.names())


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


def _moves(cells: pl.DataFrame) -> pl.DataFrame:
    """The cells that a fix to a whole row changes, each with the text that is `moved` into it."""
    return cells.filter("whole_row", SUGGESTION != VALUE).select(*CELL, "fix", moved=SUGGESTION)


def _kept_together(cells: pl.DataFrame, moves: pl.DataFrame) -> pl.DataFrame:
    """Hold back every cell of a move if one of them will not get its new text."""
    going = cells.filter(STATUS.is_in(["applied", "accepted"]), pl.col("obstacle").is_null())
    stuck = (
        moves.join(going.select(*CELL, "suggestion", by="fix"), on=CELL, how="left")
        .filter(pl.col("by").ne_missing(pl.col("fix")) & SUGGESTION.ne_missing(pl.col("moved")))
        .select("row", "fix", stuck=pl.lit("another cell that moves with it must stay as it is"))
        .unique()
    )
    return cells.join(stuck, on=["row", "fix"], how="left").with_columns(obstacle=pl.coalesce("obstacle", "stuck"))
