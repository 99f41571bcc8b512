"""The evidence against a row, in words. Frames here name a table's columns by their positions."""

from collections.abc import Sequence

import polars as pl

from cellmend.errors import SHOWN
from cellmend.rules.rule import Rule


def explain(rule: Rule, cases: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """Keep the combinations at fault, and add their `blame`, `evidence` and, for a dependency, the `usual` value."""
    ours, theirs = pl.col("ours"), pl.col("theirs")
    usual = pl.lit(None, pl.String)
    if rule.dependent is not None:
        value, keys = pl.col(str(rule.dependent)), group_keys(rule)
        cases = cases.sort("copies", value, descending=[True, False])

        def commonest_other(of: pl.Expr) -> pl.Expr:
            first, second = of.first().over(keys), of.shift(-1).first().over(keys)
            return pl.when(value == value.first().over(keys)).then(second).otherwise(first)

        cases = cases.with_columns(alternative=commonest_other(value), support=commonest_other(pl.col("copies")))
        where = " with " + holding(rule.keys, names) if rule.keys else pl.lit("")
        verb = pl.when(pl.col("support") == 1).then(pl.lit(" has ")).otherwise(pl.lit(" have "))
        evidence = pl.format("{} of the {} rows{}{}", "support", "group_size", where, verb)
        evidence += _quoted(names[rule.dependent], pl.col("alternative"))
        usual = pl.when(2 * pl.col("support") > pl.col("group_size")).then("alternative")
    elif rule.unique:
        evidence = pl.format("{} rows have {}", "copies", holding(rule.columns, names))
    else:
        evidence = pl.format(
            "with {}, this row conflicts with {} of the others, and they with {} on average",
            holding(rule.columns, names),
            ours.cast(pl.Int64),
            theirs.round().cast(pl.Int64),
        )
    return cases.filter(ours > 0).with_columns(blame=ours / (ours + theirs), evidence=evidence, usual=usual)


def headings(columns: Sequence[int]) -> list[str]:
    return [str(column) for column in columns]


def group_keys(rule: Rule) -> list[pl.Expr]:
    """What the rows that may conflict have in common. Without keys that is all of them, as each has copies."""
    return [pl.col(heading) for heading in headings(rule.keys)] or [pl.col("copies") > 0]


def holding(columns: Sequence[int], names: Sequence[str]) -> pl.Expr:
    return pl.concat_str([_quoted(names[column], pl.col(str(column))) for column in columns], separator=" and ")


def _quoted(name: str, text: pl.Expr) -> pl.Expr:
    shown = text.fill_null("").str.replace_all(r"\p{Cc}+", " ").str.replace(f"^(.{{{SHOWN - 1}}}).{{2,}}", "${1}…")
    return pl.concat_str(pl.lit(f"{name} '"), shown, pl.lit("'"))
