"""Columns whose text repeats inside another column's, as a state does in an address or a year in a date."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from cellmend.table import Table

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
    for part, whole in permutations(range(len(columns)), 2):
        texts = usable[part]
        if len(texts) < len(rows) / 2 or not any(text in joined[whole] for _, text in texts[:4]):
            continue
        share = sum(text in columns[whole][at] for at, text in texts) / len(texts)
        if share >= LEAST_SHARE:
            equal = sum(text == columns[whole][at] for at, text in texts) >= LEAST_SHARE * len(texts)
            found[whole].append((share, SubstringDependency(part, True, equal)))
            if not equal:
                found[part].append((share, SubstringDependency(whole, False, False)))
    return tuple(
        tuple(link for _, link in sorted(substring_dependencies, reverse=True)[:KEPT])
        for substring_dependencies in found
    )
