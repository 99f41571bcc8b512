"""The value in a rule's list that an unlisted one was probably meant to be."""

from collections import defaultdict
from collections.abc import Iterable

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

# A listed value is a suggestion within one edit for this many characters, up to two edits.
CHARACTERS_PER_EDIT = 4
MAX_EDITS = 2


def nearest_listed(values: Iterable[str], listed: frozenset[str]) -> pl.DataFrame:
    """For each `value` with one nearest: that `listed` value, and whether it is a `twin` but for case and spaces.

    >>> nearest_listed(["OPEN ", "clsoed", "x"], frozenset({"open", "closed"})).rows()
    [('OPEN ', 'open', True), ('clsoed', 'closed', False)]
    """
    spellings = defaultdict(list)
    for value in listed:
        spellings[_fold(value)].append(value)
    choices, found = list(spellings), []
    for value in values:
        folded = _fold(value)
        if folded not in spellings:
            reach = min(len(folded) // CHARACTERS_PER_EDIT, MAX_EDITS)
            near = process.extract(folded, choices, scorer=OSA.distance, score_cutoff=reach, limit=2)
            if not near or (len(near) == 2 and near[0][1] == near[1][1]):
                continue
            folded = near[0][0]
        if len(spellings[folded]) == 1:
            found.append((value, spellings[folded][0], folded == _fold(value)))
    return pl.DataFrame(found, {"value": pl.String, "listed": pl.String, "twin": pl.Boolean}, orient="row")


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())
