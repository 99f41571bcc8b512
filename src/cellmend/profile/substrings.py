"""Columns whose text repeats inside another column's, as a state does in an address or a year in a date."""

from functools import cache
from typing import NamedTuple

import numpy as np

from cellmend.table import Bools, Table

# Rows read to find these dependencies, the share of them that must show one, and the number kept for a column.
ROWS = 24
LEAST_SHARE = 0.5
KEPT = 2


class SubstringDependency(NamedTuple):
    """Seen from one column: the `other` column holds a part of its text, or else the whole that it is a part of."""

    other: int
    holds_part: bool
    equal: bool

    def holds(self, text: str, other_text: str) -> bool:
        return bool(text and other_text) and (other_text in text if self.holds_part else text in other_text)


def find_substring_dependencies(sample: Table) -> tuple[tuple[SubstringDependency, ...], ...]:
    rows = np.arange(len(sample))[:: 1 + len(sample) // ROWS]
    columns = [column.read(rows) for column in sample.columns]
    joined = ["\n".join(texts) for texts in columns]
    # One character is found in too many texts to mean anything.
    usable = [[(at, text) for at, text in enumerate(texts) if len(text) > 1] for texts in columns]
    found: list[list[tuple[float, SubstringDependency]]] = [[] for _ in columns]

    @cache
    def held_in_row(at: int, text: str) -> Bools:
        return np.array([text in texts[at] for texts in columns])

    for part, texts in enumerate(usable):
        if not texts or len(texts) < len(rows) / 2:
            continue
        shares = np.mean([held_in_row(*each) for each in texts], axis=0)
        for whole in np.flatnonzero(shares >= LEAST_SHARE).tolist():
            if whole == part or not any(text in joined[whole] for _, text in texts[:4]):
                continue
            share = float(shares[whole])
            equal = sum(text == columns[whole][at] for at, text in texts) >= LEAST_SHARE * len(texts)
            found[whole].append((share, SubstringDependency(part, True, equal)))
            if not equal:
                found[part].append((share, SubstringDependency(whole, False, False)))
    return tuple(
        tuple(link for _, link in sorted(substring_dependencies, reverse=True)[:KEPT])
        for substring_dependencies in found
    )
