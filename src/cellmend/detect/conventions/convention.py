"""What a detector of conventions is given, and how sure it may be."""

from collections.abc import Callable
from dataclasses import dataclass

from cellmend.detect.legacy import Opinion
from cellmend.profile.column import ColumnProfile
from cellmend.profile.table import Profile

# Only the first is enough to change a cell by default.
SURE, LIKELY, POSSIBLE = 0.97, 0.8, 0.6

# Gives its opinions of those of some texts, none of them blank, that break the convention.
Check = Callable[[list[str]], dict[str, Opinion]]


@dataclass(frozen=True, eq=False)
class Convention:
    """The column whose conventions are in question."""

    profile: Profile
    position: int

    @property
    def column(self) -> ColumnProfile:
        return self.profile.columns[self.position]

    def count(self, text: str) -> int:
        """The counted rows that hold a text."""
        at = self.column.vocabulary.index.get(text)
        return 0 if at is None else int(self.column.known.counts[at])

    def share(self, texts: list[str]) -> float:
        """The share of the filled cells that hold one of some distinct texts."""
        return sum(map(self.count, texts)) / self.column.filled
