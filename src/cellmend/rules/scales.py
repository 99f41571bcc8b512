"""Reading texts as numbers, dates or times, so that a rule can order them in the column's own convention."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from cellmend.profile import dates, numbers
from cellmend.profile.table_counts import Chunks
from cellmend.rules.rule import ORDERS, Cell, Predicate, Rule, Scale
from cellmend.table import Bools, Ints

NUMBERS: tuple[Scale, ...] = ("point", "comma")
DATES: tuple[Scale, ...] = ("iso", "day-first", "month-first")
# Of two scales that read equally many cells, the earlier wins.
CANDIDATES: tuple[Scale, ...] = (*NUMBERS, "clock", *DATES)

_TIME = (
    r"(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])(?::(?<second>[0-5][0-9](?:\.[0-9]+)?))? ?(?:(?<half>[ap])\.?m\.?)?"
    r"(?:z|utc|(?<sign>[+-])(?<ahead>[0-9]{2}):?(?<ahead_minutes>[0-9]{2})?)?"
)
_YEAR, _MONTH, _DAY = r"(?<year>[0-9]{4}|[0-9]{2})", r"(?<month>[0-9]{1,2})", r"(?<day>[0-9]{1,2})"
_LAYOUTS = {
    "iso": (r"(?<year>[0-9]{4})", _MONTH, _DAY),
    "day-first": (_DAY, _MONTH, _YEAR),
    "month-first": (_MONTH, _DAY, _YEAR),
}
_NAMED_MONTH = rf"(?i)\b(?:{'|'.join(dates.MONTH_NUMBERS)})\b"


def blanks(texts: pl.Series) -> Bools:
    return (texts.fill_null("").str.strip_chars() == "").to_numpy()


def read(texts: pl.Series, scale: Scale) -> pl.Series:
    """Numbers that sort as the texts should: null for an unreadable text, NaN for a date with two readings.

    >>> read(pl.Series(["1.234,50", "-3 €", "many"]), "comma").to_list()
    [1234.5, -3.0, None]
    """
    texts = texts.str.strip_chars()
    if scale in NUMBERS:
        return _numbers(texts.str.to_lowercase(), "." if scale == "point" else ",")
    if scale == "clock":
        return _seconds(texts.str.to_lowercase().str.extract_groups(f"^{_TIME}$").struct.unnest())
    texts = _named_as_iso(texts).str.to_lowercase()
    iso = _dates(texts, "iso")
    if scale == "iso":
        return iso
    if scale != "unsure-first":
        return iso.fill_null(_dates(texts, scale))
    day, month = _dates(texts, "day-first"), _dates(texts, "month-first")
    return iso.fill_null(pl.select(pl.when(day != month).then(np.nan).otherwise(pl.coalesce(day, month))).to_series())


def read_constant(text: str, scale: Scale) -> pl.Series:
    """A rule writes numbers with a decimal point, whatever the table does."""
    texts = pl.Series([text])
    return read(texts, "point").fill_null(read(texts, scale)) if scale in NUMBERS else read(texts, scale)


def scales_of(constant: str) -> tuple[Scale, ...]:
    """The scales on which a constant has a place. There are none for plain text."""
    return tuple(scale for scale in CANDIDATES if read_constant(constant, scale).is_not_null().all())


def settle(rules: Sequence[Rule], chunks: Chunks) -> tuple[Rule, ...]:
    """Choose the scale of each order by a vote of all its cells, so that every chunk is read alike."""
    unsettled = {p for rule in rules for p in rule.predicates if p.operator in ORDERS and p.scale is None}
    if not unsettled:
        return tuple(rules)
    votes = {cell.column: np.zeros(1 + len(CANDIDATES), np.int64) for p in unsettled for cell in p.cells}
    for chunk in chunks():
        for position, counts in votes.items():
            column = chunk.columns[position]
            readable = (read(column.values, scale).is_not_null().to_numpy() for scale in CANDIDATES)
            counts += np.array([~blanks(column.values), *readable]) @ column.counts()
    settled = {p: replace(p, scale=_elect(p, np.sum([votes[c.column] for c in p.cells], axis=0))) for p in unsettled}
    return tuple(replace(rule, predicates=tuple(settled.get(p, p) for p in rule.predicates)) for rule in rules)


def _elect(predicate: Predicate, counts: Ints) -> Scale:
    filled, votes = counts[0], dict(zip(CANDIDATES, counts[1:].tolist(), strict=True))
    allowed = CANDIDATES if isinstance(predicate.right, Cell) else scales_of(str(predicate.right))
    best = max(allowed, key=votes.__getitem__, default=None)
    if best is None or (isinstance(predicate.right, Cell) and 2 * votes[best] < filled):
        return "text"
    if best == "day-first" and "month-first" in allowed and votes[best] == votes["month-first"]:
        return "unsure-first"
    return best


def _numbers(texts: pl.Series, mark: str) -> pl.Series:
    """Plain digits are cast at once, which leaves few texts to be parsed one by one."""
    bare = texts.fill_null("").str.replace_all(r"[\p{Sc}%\s]", "").str.replace("−", "-", literal=True)
    plain = bare.str.contains(f"^-?[0-9]+(?:[{mark}][0-9]+)?(?:e[-+]?[0-9]+)?$")
    found = pl.select(pl.when(plain).then(bare.str.replace(",", ".").cast(pl.Float64, strict=False))).to_series()
    others = (~plain & bare.str.contains("^[-+.,0-9e]+$")).arg_true()
    return found.scatter(others, pl.Series(numbers.parse(bare.gather(others).to_list(), mark), nan_to_null=True))


def _seconds(parts: pl.DataFrame) -> pl.Series:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64)

    hour = (number("hour") % 12 + 12 * (pl.col("half") == "p")).fill_null(number("hour"))
    ahead = 60 * number("ahead").fill_null(0) + number("ahead_minutes").fill_null(0)
    minutes = 60 * hour + number("minute") + pl.when(pl.col("sign") == "-").then(ahead).otherwise(-ahead)
    return parts.select(pl.when(number("hour") <= 24).then(60 * minutes + number("second").fill_null(0))).to_series()


def _named_as_iso(texts: pl.Series) -> pl.Series:
    """A date that names its month reads only one way."""
    named = texts.str.contains(_NAMED_MONTH).arg_true()
    iso = [next((f"{day}{time}" for _, day, time in dates.readings(text)), None) for text in texts.gather(named)]
    return texts.clone().scatter(named, pl.Series(iso, dtype=pl.String))


def _dates(texts: pl.Series, layout: Scale) -> pl.Series:
    parts = texts.str.extract_groups(f"^{'[-/.]'.join(_LAYOUTS[layout])}(?:[ t]{_TIME})?$").struct.unnest()
    implied = pl.when(pl.col("year") < str(dates.PIVOT)).then(pl.lit("20")).otherwise(pl.lit("19"))
    century = pl.when(pl.col("year").str.len_bytes() == 2).then(implied).otherwise(pl.lit(""))
    days = parts.select(pl.format("{}{}-{}-{}", century, "year", "month", "day").str.to_date("%Y-%m-%d", strict=False))
    return days.to_series().cast(pl.Int32).cast(pl.Float64) * 86_400 + _seconds(parts).fill_null(0)
