"""How a table differs, column by column, from the one that a model was fitted to."""

from collections.abc import Collection, Iterator

import numpy as np
import polars as pl

from cellmend.errors import shown
from cellmend.profile.numbers import Numbers, parse
from cellmend.profile.table_counts import TableCounts, ValueCounts
from cellmend.profile.vocabulary import Vocabulary
from cellmend.table import Column, Ints

# A share has drifted if it moves by this much more than chance would move it. Less gives more notes on nothing.
SHIFT = 0.15
# Where fewer cells than this held a value of their own, a new value is news if it recurs so often that the
# fitted table would lack it with no more than this chance.
CLOSED, CHANCE = 0.05, 0.002
# Columns of at most this many values are compared value by value.
CATEGORIES = 50
# Medians this many times apart suggest another unit.
RESCALED = 3
FEWEST_NUMBERS = 20
MOST_NOTES = 10


def drift_notes(table_counts: TableCounts, met: ValueCounts, present: Collection[str]) -> list[str]:
    """`met` counts the new table in the model's columns, of which it has those that are `present`."""
    if not table_counts.size or not met.size:
        return []
    notes = []
    for at, name in enumerate(table_counts.names):
        if name in present:
            counts = _counts(table_counts.vocabularies[at], table_counts.size, met.frames[at], met.size)
            if changes := [*_scale(table_counts.vocabularies[at].numbers[0], met.sample.columns[at]), *counts]:
                notes.append(f"drift in {shown(name)}: {'; '.join(changes)}")
    rest = len(notes) - MOST_NOTES
    return notes if rest <= 1 else [*notes[:MOST_NOTES], f"drift in {rest:,} more columns"]


def _moved(share: float, before: float, rows: int) -> bool:
    return bool(abs(share - before) > SHIFT + 1.5 / np.sqrt(rows))


def _counts(known: Vocabulary, fitted: int, frame: pl.DataFrame, size: int) -> Iterator[str]:
    texts, counts = frame["text"].to_list(), frame["count"].to_numpy()
    ids, rows = known.ids(texts), min(size, fitted)
    blank = np.array([not text for text in texts])
    blanks, blanks_before = (
        counts[blank].sum() / size,
        known.counts[known.index[""]] / fitted if "" in known.index else 0,
    )
    if _moved(blanks, blanks_before, rows):
        yield f"{blanks:.0%} of the cells are blank, against {blanks_before:.0%} before"
        return

    new = np.flatnonzero((ids == len(known.texts)) & ~blank)
    # Good and Turing's estimate of the share of new values in more rows of the same kind.
    expected = 1 - known.counts[known.counts > 1].sum() / fitted
    dates = known.dates
    if dates and dates.form:  # Every later file has new dates. Only something else is news.
        new, expected = new[np.array([not dates.day(texts[at]) for at in new.tolist()], bool)], 0
    share = counts[new].sum() / size
    recurring = new[counts[new] > max(np.log(CHANCE) / np.log(size / (size + fitted)), size / 1000, 1)]
    if (share > expected and _moved(share, expected, rows)) or (len(recurring) and expected < CLOSED):
        yield f"{counts[new].sum():,} of {size:,} cells hold new values, such as {_commonest(texts, counts, new)}"
    elif len(known.texts) <= CATEGORIES and not dates:
        now, before = np.bincount(ids, counts, len(known.texts) + 1)[:-1] / size, known.counts / fitted
        if len(now) and _moved(now[most := int(np.argmax(now - before))], before[most], rows):
            yield f"{shown(known.texts[most])} fills {now[most]:.0%} of the cells, against {before[most]:.0%} before"


def _commonest(texts: list[str], counts: Ints, among: Ints) -> str:
    listed = sorted(zip((-counts[among]).tolist(), (texts[at] for at in among), strict=True))[:3]
    return ", ".join(f"{shown(text)} ({-count:,})" for count, text in listed if count < -1 or listed[0][0] == -1)


def _scale(earlier: Numbers, new: Column) -> Iterator[str]:
    if earlier.magnitudes.counts.sum() < FEWEST_NUMBERS:
        return
    numbers = parse(new.distinct(), earlier.mark)[new.codes]
    if len(numbers := numbers[~np.isnan(numbers)]) < FEWEST_NUMBERS:
        return
    now, (low, before, high) = float(np.median(numbers)), earlier.quantiles(SHIFT, 0.5, 1 - SHIFT)
    # A median near zero moves by any factor, so it must also leave the range of most of the earlier numbers.
    if not low <= now <= high and max(abs(now), abs(before)) > RESCALED * min(abs(now), abs(before)):
        yield f"the median is {now:,.6g}, against {before:,.6g} before"
