"""What the other columns of a row say about a cell, read from the profile's sample of rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from cellmend.detect.context import TableContext
from cellmend.table import Bools, Table

# A column with at most this many values sorts rows into kinds, as a country does.
MOST_KINDS = 60
# A key tells a value if this share of its intact rows agrees with their group. Lower trusts keys that merely correlate.
PURITY = 0.9
# The columns on either side that are tried as keys. Related columns stand near each other.
NEARBY = 15


def nearby(table: TableContext, position: int) -> list[int]:
    return [
        at for at in range(max(position - NEARBY, 0), min(position + NEARBY + 1, len(table.columns))) if at != position
    ]


@dataclass(frozen=True)
class KeyedValues:
    """For each text of a `column`: the one intact value that its rows hold in another column."""

    column: int
    values: Mapping[str, str]


def keys_of(table: TableContext, position: int, intact: Bools) -> Iterator[KeyedValues]:
    """The columns that determine this one in the `intact` rows of the sample."""
    sample, rows = table.profile.table_counts.sample, np.flatnonzero(intact)
    values = sample.columns[position].read(rows)
    for at in nearby(table, position):
        groups: dict[str, Counter[str]] = defaultdict(Counter)
        for (key, value), count in Counter(zip(sample.columns[at].read(rows), values, strict=True)).items():
            if key:
                groups[key][value] = count
        repeats = sum(each.total() - 1 for each in groups.values())
        agreeing = sum(max(each.values()) - 1 for each in groups.values())
        if repeats >= len(groups) / 2 and agreeing >= PURITY * repeats and len(groups) > 1:
            yield KeyedValues(at, {key: each.most_common(1)[0][0] for key, each in groups.items()})


@dataclass(frozen=True)
class UsualKinds:
    """For each column of few values: those that it has in the usual rows."""

    seen: Mapping[int, frozenset[str]]

    @classmethod
    def of(cls, table: TableContext, position: int, usual: Bools) -> "UsualKinds":
        sample, rows = table.profile.table_counts.sample, np.flatnonzero(usual)
        seen = {at: frozenset(sample.columns[at].read(rows)) for at in nearby(table, position)}
        return cls({at: each | {""} for at, each in seen.items() if len(each) <= min(MOST_KINDS, len(rows) / 8)})

    def strangers(self, chunk: Table) -> Bools:
        """The rows of a kind that no usual row is of, such as an address in another country."""
        found = np.zeros(len(chunk), bool)
        for at, seen in self.seen.items():
            found |= np.array([text not in seen for text in chunk.columns[at].distinct()], bool)[
                chunk.columns[at].codes
            ]
        return found
