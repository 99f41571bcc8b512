"""What the other cells of their rows say of two spellings."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cellmend.profile.table import Profile
from cellmend.profile.tally import Tally

# A column tells two values apart if it agrees in this share of the rows that have the same value.
TELLING = 0.9
# A value identifies a spelling if it has this share of its rows beside it. Lower takes a state for the ID of a town.
PARTICULAR = 0.7

Relation = Literal["same", "apart", "unknown"]


@dataclass(frozen=True, eq=False)
class RowEvidence:
    """For one column: the columns that follow from it, such as its IDs."""

    profile: Profile
    position: int

    @cached_property
    def _dependents(self) -> list[tuple[int, Tally]]:
        counts = self.profile.table_counts
        telling = {each.dependency for each in self.profile.keyed_by[self.position] if each.purity > TELLING}
        return [
            (each.target, pairs)
            for each, pairs in zip(counts.dependencies, counts.pairs, strict=True)
            if each in telling
        ]

    @cached_property
    def _ids(self) -> dict[str, int]:
        """A value that was padded is found under its commonest padding."""
        texts = self.profile.columns[self.position].vocabulary.texts
        return {texts[at].strip(): at for at in reversed(range(len(texts)))}

    def relation(self, text: str, usual: str) -> Relation:
        """Two spellings are "apart" if they share no value of such a column, and the "same" if they share an ID."""
        found: Relation = "unknown"
        for target, pairs in self._dependents:
            own, other = (self._beside(each, target, pairs) for each in (text, usual))
            if own and other and own.keys().isdisjoint(other):
                return "apart"
            rows = self.profile.columns[target].vocabulary.counts
            if own and all(other.get(value, 0) >= PARTICULAR * rows[value] for value in own):
                found = "same"
        return found

    def _beside(self, text: str, target: int, pairs: Tally) -> dict[int, int]:
        """Of the rows that hold a text: how many have each value in the target column, by its id."""
        if (at := self._ids.get(text)) is None:
            return {}
        radix = self.profile.table_counts.radix(target)
        start, end = np.searchsorted(pairs.keys, [at * radix, (at + 1) * radix - 1])
        column = self.profile.columns[target]
        # A misspelt value counts as its original, or a typo there would tell two spellings apart.
        values = column.originals[pairs.keys[start:end] % radix]
        beside: Counter[int] = Counter()
        for value, rows in zip(values.tolist(), pairs.counts[start:end].tolist(), strict=True):
            beside[value] += rows
        del beside[column.blank]
        return beside
