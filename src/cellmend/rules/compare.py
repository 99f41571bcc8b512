"""Predicates as arrays: each side's texts become integers that compare as the texts should."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cellmend.rules.rule import ORDERS, CellReference, Operator, Predicate
from cellmend.rules.scales import blanks, read, read_constant
from cellmend.rules.similar import similar
from cellmend.table import Bools, Column, Ints, Table

BLANK, UNREADABLE = -1, -2

_TESTS = {"=": np.equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each row's rank on either side of a predicate. `texts` are the ranked texts, which only a similarity needs."""

    operator: Operator
    negated: bool
    left: Ints
    right: Ints
    texts: pl.Series

    def between(self, first: Ints, second: Ints) -> Bools:
        left, right = self.left[first], self.right[second]
        passed = (left >= 0) & (right >= 0)
        if self.operator == "~":
            passed[passed] = similar(self.texts.gather(left[passed]), self.texts.gather(right[passed]))
        else:
            passed &= _TESTS[self.operator](left, right)
        return np.asarray((passed != self.negated) & (left != BLANK) & (right != BLANK))


def compare(predicate: Predicate, table: Table) -> Comparison:
    left = table.columns[predicate.left.column]
    if isinstance(predicate.right, CellReference):
        right = table.columns[predicate.right.column]
    else:
        right = Column("", pl.Series([predicate.right]), np.zeros(len(table), np.int32))
    texts = pl.concat([left.values.alias(""), right.values.alias("")])
    keys = _keys(predicate, texts)
    ranks = (keys.rank("dense").cast(pl.Int64) - 1).fill_null(UNREADABLE).to_numpy(writable=True)
    ranks[blanks(texts)] = BLANK
    if keys.dtype.is_float():
        ranks[keys.is_nan().fill_null(False).to_numpy()] = BLANK
    ranked = keys.drop_nulls().unique().sort() if predicate.operator == "~" else keys.clear()
    return Comparison(
        predicate.operator, predicate.negated, ranks[left.codes], ranks[len(left.values) :][right.codes], ranked
    )


def holds(predicate: Predicate, table: Table) -> Bools:
    """For each row, whether it passes a predicate about one row."""
    column = table.columns[predicate.left.column]
    match predicate.operator, predicate.right:
        case "blank", _:
            return np.asarray(blanks(column.values) != predicate.negated)[column.codes]
        case "in", frozenset(listed):
            passed = column.values.is_in(pl.Series(list(listed), dtype=pl.String).implode())
        case "matches", str(pattern):
            passed = column.values.str.contains(anchored(pattern))
        case _:
            rows = np.arange(len(table))
            return compare(predicate, table).between(rows, rows)
    return np.asarray((passed.fill_null(False).to_numpy() != predicate.negated) & ~blanks(column.values))[column.codes]


def anchored(pattern: str) -> str:
    """Patterns run in polars, whose engine takes time linear in the text and never backtracks."""
    return rf"\A(?:{pattern})\z"


def _keys(predicate: Predicate, texts: pl.Series) -> pl.Series:
    if predicate.operator == "~":
        return texts.str.to_lowercase()
    if predicate.operator not in ORDERS:
        # Within a row 10.50 equals 10.5. Across rows a second spelling is a disagreement, which is the thing to find.
        return texts if predicate.paired else texts.str.replace(r"^(-?[0-9]+)(?:\.0+|(\.[0-9]*[1-9])0+)$", "${1}${2}")
    assert predicate.scale, "an order is settled before it is tested"
    if predicate.scale == "text":
        return texts
    if isinstance(predicate.right, str):
        return read(texts.head(-1), predicate.scale).append(read_constant(predicate.right, predicate.scale))
    return read(texts, predicate.scale)
