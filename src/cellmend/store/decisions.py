"""The decisions file: a line for each value to replace or keep, and for each answered fix.

Unlike row numbers, these carry over to new files.
"""

from collections.abc import Iterable

import polars as pl

from cellmend.decide import Answers, Decision
from cellmend.errors import InputError, shown
from cellmend.labels.reformatting import as_meant, reformatted
from cellmend.labels.worksheet import BLANK, Line, Worksheet, write_worksheet
from cellmend.sources import PathLike
from cellmend.table import Table

NEW = "replace with"
EXACT = pl.Schema({"column": pl.String, "value": pl.String, "suggestion": pl.String})


def write_groups(path: PathLike, groups: pl.DataFrame, chunks: Iterable[Table], answers: Answers) -> None:
    """Write groups of findings to be decided on. Those that were applied are marked `replace`, the rest left open."""
    lines = groups.select(
        "column",
        "value",
        pl.col("suggestion").alias(NEW),
        pl.when(pl.col("applied") == pl.col("cells")).then(pl.lit("replace")).alias("decision"),
        pl.when(holds_everywhere(groups, chunks)).then(pl.lit("all")).otherwise(pl.lit("flagged")).alias("scope"),
        "cells",
        pl.col("confidence").round(4),
        "reason",
    )
    _write(path, lines, groups.select(EXACT.names()), answers)


def holds_everywhere(groups: pl.DataFrame, chunks: Iterable[Table]) -> pl.Series:
    """For each group, whether a decision about it is safe to apply wherever its value occurs."""
    groups = groups.join(_occurrences(groups, chunks), on=["column", "value"], how="left", maintain_order="left")
    # A value is replaced wherever it occurs only if it is wrong in itself, and was found wrong wherever it did.
    in_itself = pl.col("kind").is_in(["typo", "format"]) | pl.col("suggestion").eq_missing("")
    return groups.select(in_itself & (pl.col("value") != "") & (pl.col("cells") == pl.col("occurs"))).to_series()


def _occurrences(groups: pl.DataFrame, chunks: Iterable[Table]) -> pl.DataFrame:
    counts = [groups.select("column", "value", occurs=pl.lit(0, pl.Int64))]
    for column in (column for chunk in chunks for column in chunk.columns):
        values = pl.DataFrame({"value": column.values.fill_null(""), "occurs": column.counts()})
        values = values.select(pl.lit(column.name).alias("column"), "value", "occurs")
        counts.append(values.join(groups, on=["column", "value"], how="semi"))
    return pl.concat(counts).group_by("column", "value").sum()


def write_decisions(path: PathLike, decisions: Iterable[Decision], answers: Answers | None = None) -> None:
    decisions = list(decisions)
    lines = [
        (
            d.column,
            d.value,
            _as_typed(d),
            "keep" if d.replacement is None else "replace",
            "all" if d.everywhere else "flagged",
        )
        for d in decisions
    ]
    frame = pl.DataFrame(lines, dict.fromkeys(["column", "value", NEW, "decision", "scope"], pl.String), orient="row")
    exact = [(d.column, d.value, d.replacement if d.everywhere else d.suggested) for d in decisions]
    _write(path, frame, pl.DataFrame(exact, EXACT, orient="row"), answers or Answers())


def _write(path: PathLike, lines: pl.DataFrame, exact: pl.DataFrame, answers: Answers) -> None:
    said = [(fix, "accept") for fix in sorted(answers.accepted)] + [(fix, "reject") for fix in sorted(answers.rejected)]
    fixes = pl.DataFrame(said, {"fix": pl.String, "decision": pl.String}, orient="row")
    write_worksheet(
        path, "decisions", pl.concat([lines, fixes], how="diagonal"), pl.concat([exact, exact.clear(len(said))])
    )


def _as_typed(decision: Decision) -> str | None:
    new, suggested = decision.replacement, decision.suggested
    if new and suggested and new != suggested and reformatted(suggested, new):
        return "'" + new  # Or it would be read as a spreadsheet's respelling of the suggestion.
    return BLANK if new == "" else new or suggested


def read_decisions(path: PathLike) -> tuple[tuple[Decision, ...], Answers]:
    sheet = Worksheet(path, "decisions")
    if "fix" not in sheet.positions:
        sheet.require(["column", "value"])
    if not sheet.positions.keys() & {NEW, "decision"}:
        raise InputError(f"{sheet.name} decides nothing; add a column {NEW!r} or 'decision'")
    decisions: dict[tuple[str, str, bool, str | None], Decision] = {}
    answers: dict[str, list[str]] = {"accept": [], "reject": [], "": []}
    for line in sheet.lines():
        if fix := line.get("fix").strip():
            if (choice := line.get("decision").strip().lower()) not in answers:
                raise line.error(f"the decision on a fix is {shown(choice)}; write accept or reject, or leave it empty")
            answers[choice].append(fix)
            continue
        if (new := _decision(line)) is None:
            continue
        sheet.require(["column", "value"])
        if decisions.setdefault((new.column, new.value, new.everywhere, new.suggested), new) != new:
            raise line.error(f"an earlier line decides otherwise about {shown(new.value)}; keep one")
    return tuple(decisions.values()), Answers.of(answers["accept"], answers["reject"])


def _decision(line: Line) -> Decision | None:
    column, value, suggested = line.exact_values(len(EXACT))
    choice, scope = line.get("decision").strip().lower(), line.get("scope").strip().lower() or "all"
    if "decision" not in line.sheet.positions:  # A plain mapping table, in which a value with no replacement is kept.
        choice = "replace" if line.get(NEW) not in ("", "keep") else "keep"
    elif not choice and line.get(NEW) and as_meant(line.get(NEW), suggested) != suggested:
        choice = "replace"  # The user typed a replacement.
    if choice not in ("replace", "keep", ""):
        raise line.error(f"the decision is {shown(choice)}; write replace or keep, or leave it empty")
    if scope not in ("all", "flagged"):
        raise line.error(f"the scope is {shown(scope)}; write all or flagged")
    new = line.replacement(NEW, suggested) if choice == "replace" else None
    if choice == "replace" and new is None:
        raise line.error(f"there is nothing to replace it with; fill in {NEW!r}, with {BLANK} for a blank")
    if not choice:
        return None
    everywhere = scope == "all"
    if everywhere:
        suggested = None
    elif not line.exact:
        suggested = line.get(NEW) or None
    column, value = as_meant(line.get("column"), column), as_meant(line.get("value"), value)
    return Decision(column, value, new, everywhere, suggested)
