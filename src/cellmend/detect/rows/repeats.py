"""The detector `repeats`: a sorted key, such as an invoice number, that two rows share."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cellmend.detect.context import TableContext
from cellmend.detect.protocol import Cells, RowCheck, Signal, by_row
from cellmend.profile.column import ColumnProfile
from cellmend.table import Table
from cellmend.wording import rows_have

# A key has this many rows, and repeats a value in at most this share of them. Looser takes foreign keys for keys.
LEAST_ROWS, MOST_REPEATED = 50, 0.01
# With more repeated values than this, it is a long column of codes that meet by chance, as phone numbers do.
MOST_VALUES = 20
# A column holds codes if this share of its characters are digits, and this share of its values have one shape.
DIGITS, ONE_SHAPE = 0.3, 0.8
# It is sorted if this share of its cells lie between their neighbours. A third do by chance.
SORTED = 0.8


class Repeats:
    name = "repeats"

    def fit(self, table: TableContext) -> Iterator[RowCheck]:
        for at, column in enumerate(table.profile.columns):
            repeated = column.vocabulary.common(2)
            if column.filled < LEAST_ROWS or not 0 < len(repeated) <= MOST_VALUES or not _holds_codes(column):
                continue
            rows = dict(zip(repeated, column.vocabulary.rows(repeated).tolist(), strict=True))
            rows.pop("", None)
            if not 0 < sum(rows.values()) <= max(MOST_REPEATED * column.filled, 2):
                continue
            copied = table.profile.copied(at)
            if rows := {text: count for text, count in rows.items() if column.vocabulary.index[text] not in copied}:
                yield RowCheck(partial(_signals, at, dict(_extra_rows(table.profile.table_counts.sample, at, rows))))


def _extra_rows(sample: Table, position: int, repeated: dict[str, int]) -> Iterator[tuple[tuple[int, str], Signal]]:
    """By row number and key. Of the rows that share a key, the first that stands in order keeps it."""
    keys = [(len(text), text) for text in sample.columns[position].read(np.arange(len(sample)))]
    padded = [keys[0], *keys, keys[-1]]
    in_order = [before <= key <= after for before, key, after in zip(padded, keys, padded[2:], strict=False)]
    # In an unsorted column, nothing tells which row is wrong, or that the column is a key at all.
    for text, count in repeated.items() if np.mean(in_order) > SORTED else ():
        held = sorted((at for at, key in enumerate(keys) if key[1] == text), key=lambda at: not in_order[at])
        reason = f"{rows_have(count)} this value, in a sorted column where nearly all others occur once"
        for at in held:
            signal = Signal("conflict", reason, evidence="next in order" if in_order[at] else "out of order")
            if at != held[0]:
                yield (int(sample.rows[at]), text), signal
            elif in_order[at]:
                yield (int(sample.rows[at]), text), signal._replace(suggestion=text, evidence="first in order")


def _signals(position: int, extra: dict[tuple[int, str], Signal], chunk: Table) -> list[Cells[Signal]]:
    places = np.flatnonzero(np.isin(chunk.rows, [row for row, _ in extra]))
    cells = zip(places.tolist(), chunk.rows[places].tolist(), chunk.columns[position].read(places), strict=True)
    return [by_row(position, {at: extra[row, text] for at, row, text in cells if (row, text) in extra})]


def _holds_codes(column: ColumnProfile) -> bool:
    if column.novelty < 0.5 or set(column.known.texts[-1]) & set(" .,/:"):
        return False
    # Amounts repeat by chance. Serial numbers fill their range, and other codes have letters.
    ordered = column.numbers.ordered
    if column.numbers.prevail and ordered[-2] - ordered[1] > 2 * len(ordered):
        return False
    return column.summary["digits"] > DIGITS and column.summary["shape_share"] > ONE_SHAPE
