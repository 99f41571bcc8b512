"""Reading texts as numbers, dates or times, so that a rule can order them in the column's own convention."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl

from cellmend.profile.table_counts import Chunks
from cellmend.rules.rule import ORDERS, CellReference, Predicate, Rule, Scale
from cellmend.table import Bools, Column, Ints
from cellmend.types.clock import read_clock
from cellmend.types.date_forms import read_dates
from cellmend.types.numerals import floats

NUMBERS: tuple[Scale, ...] = ("point", "comma")
DATES: tuple[Scale, ...] = ("iso", "day-first", "month-first")
# Of two scales that read equally many cells, the earlier wins.
CANDIDATES: tuple[Scale, ...] = (*NUMBERS, "clock", *DATES)

_ORDERS = {"iso": "ymd", "day-first": "dmy", "month-first": "mdy"}
_DAY_AND_CLOCK = r"^(?<day>.*?)(?:(?:[Tt ]|, | at )(?<clock>[0-9]{1,2}:[0-9]{2}.*))?$"
_SECONDS_A_DAY = 86_400


def blanks(texts: pl.Series) -> Bools:
    return (texts.fill_null("").str.strip_chars() == "").to_numpy()


def read(texts: pl.Series, scale: Scale) -> pl.Series:
    """Numbers that sort as the texts should: null for an unreadable text, NaN for a date with two readings.

    >>> read(pl.Series(["1.234,50", "-3 €", "many"]), "comma").to_list()
    [1234.5, -3.0, None]
    """
    texts = texts.str.strip_chars()
    if scale in NUMBERS:
        return _numbers(texts, "." if scale == "point" else ",")
    if scale == "clock":
        return _seconds(texts)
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
    votes = {position: np.zeros(1 + len(CANDIDATES), np.int64) for position in unsettled_columns(rules)}
    for chunk in chunks() if votes else ():
        for position, counts in votes.items():
            counts += scale_votes(chunk.columns[position])
    return settled(rules, votes)


def _unsettled(rules: Sequence[Rule]) -> set[Predicate]:
    return {p for rule in rules for p in rule.predicates if p.operator in ORDERS and p.scale is None}


def unsettled_columns(rules: Sequence[Rule]) -> list[int]:
    return sorted({cell.column for predicate in _unsettled(rules) for cell in predicate.cells})


def scale_votes(column: Column) -> Ints:
    """The cells that are filled, and those that each of the CANDIDATES reads."""
    readable = (read(column.values, scale).is_not_null().to_numpy() for scale in CANDIDATES)
    votes: Ints = np.array([~blanks(column.values), *readable]) @ column.counts()
    return votes


def settled(rules: Sequence[Rule], votes: Mapping[int, Ints]) -> tuple[Rule, ...]:
    """The rules with their scales, given the `scale_votes` of a whole table by column."""
    new = {
        p: replace(p, scale=_choose_scale(p, np.sum([votes[c.column] for c in p.cells], axis=0)))
        for p in _unsettled(rules)
    }
    return tuple(replace(rule, predicates=tuple(new.get(p, p) for p in rule.predicates)) for rule in rules)


def _choose_scale(predicate: Predicate, counts: Ints) -> Scale:
    filled, votes = counts[0], dict(zip(CANDIDATES, counts[1:].tolist(), strict=True))
    allowed = CANDIDATES if isinstance(predicate.right, CellReference) else scales_of(str(predicate.right))
    best = max(allowed, key=votes.__getitem__, default=None)
    if best is None or (isinstance(predicate.right, CellReference) and 2 * votes[best] < filled):
        return "text"
    if best == "day-first" and "month-first" in allowed and votes[best] == votes["month-first"]:
        return "unsure-first"
    return best


def _each(texts: pl.Series, wanted: str, number: Callable[[str], float | None]) -> pl.Series:
    """A number for each text that matches a pattern. Each distinct text is read once."""
    distinct = texts.filter(texts.str.contains(wanted)).unique()
    numbers = pl.Series([number(text) for text in distinct], dtype=pl.Float64)
    return texts.replace_strict(distinct, numbers, default=None, return_dtype=pl.Float64)


def _numbers(texts: pl.Series, mark: str) -> pl.Series:
    """Plain digits are cast at once, which leaves few texts to be parsed one by one."""
    plain = texts.str.contains(f"^-?[0-9]+(?:[{mark}][0-9]+)?$").fill_null(False)
    found = pl.select(pl.when(plain).then(texts.str.replace(",", ".").cast(pl.Float64, strict=False))).to_series()
    others = (~plain & texts.str.contains(r"^\W{0,4}[0-9]")).arg_true()
    return found.scatter(others, pl.Series(floats(texts.gather(others).to_list(), mark), nan_to_null=True))


def _seconds(texts: pl.Series) -> pl.Series:
    """Since midnight, in UTC if a zone is given. Fractions are added afterwards, as they make every text distinct."""

    def seconds(text: str) -> float | None:
        late = text.startswith("24:")
        if not (found := read_clock("00" + text[2:] if late else text)):
            return None
        moment = found[0]
        ahead = (moment.utcoffset() or timedelta()).total_seconds()
        return _SECONDS_A_DAY * late + 3600 * moment.hour + 60 * moment.minute + moment.second - ahead

    fractions = texts.str.extract(r":[0-9]{2}:[0-9]{2}(\.[0-9]+)").cast(pl.Float64).fill_null(0)
    return _each(texts.str.replace(r"(:[0-9]{2}:[0-9]{2})\.[0-9]+", "${1}"), "^[0-9]{1,2}:", seconds) + fractions


def _dates(texts: pl.Series, scale: Scale) -> pl.Series:
    """A date that names its month reads only one way, so it has a place on every scale."""

    def seconds(text: str) -> float | None:
        readings = [(day, form) for day, form in read_dates(text) if form.long_year or form.order != "ymd"]
        days = (day for day, form in readings if form.month or form.order == _ORDERS[scale])
        return next(((day.toordinal() - date(1970, 1, 1).toordinal()) * _SECONDS_A_DAY for day in days), None)

    day, clock = texts.str.extract_groups(_DAY_AND_CLOCK).struct.unnest()
    times = pl.select(pl.when(clock.is_null()).then(0).otherwise(_seconds(clock))).to_series()
    return _each(day, r"^.{0,24}[^0-9].{0,16}[^0-9][0-9]{1,4}$", seconds) + times
