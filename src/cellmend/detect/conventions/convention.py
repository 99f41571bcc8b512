"""What a detector of conventions is given, and how sure it may be."""

from collections.abc import Callable
from dataclasses import dataclass

from cellmend.detect.legacy import Opinion
from cellmend.profile.column import ColumnProfile
from cellmend.profile.table import Profile
from cellmend.wording import quote, rows_have

# Only the first is enough to change a cell by default.
SURE, LIKELY, POSSIBLE = 0.97, 0.8, 0.6
# How many times commoner a twin must be when nothing else says which of the two is right.
LEAD = 4
# The share of letters among a column's characters from which it has a case and a spelling, and from which it is prose.
LETTERED, WORDED = 0.3, 0.5
# A dependency this pure tells two values apart if their groups have other leaders.
TELLING = 0.9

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

    @property
    def lettered(self) -> bool:
        return self.column.summary["letters"] >= LETTERED

    @property
    def worded(self) -> bool:
        return self.column.summary["letters"] >= WORDED

    def outnumbers(self, twin: str, text: str) -> str:
        """The reason to prefer a twin."""
        return f"{rows_have(self.count(twin))} {quote(twin)}, and {max(self.count(text), 1):,} this spelling"

    def count(self, text: str) -> int:
        """The counted rows that hold a text."""
        at = self.column.vocabulary.index.get(text)
        return 0 if at is None else int(self.column.known.counts[at])

    def share(self, texts: list[str]) -> float:
        """The share of the filled cells that hold one of some distinct texts."""
        return sum(map(self.count, texts)) / self.column.filled

    def stands_apart(self, text: str, twin: str) -> bool:
        """Whether a column that this one determines tells two values apart, as a code of its own does."""
        ids = self.column.vocabulary.ids([text, twin])
        for groups in self.profile.keyed_by[self.position]:
            at = groups.sizes.find(ids)
            leaders, rows = groups.leaders[0, at], groups.leader_counts[0, at]
            if groups.purity > TELLING and leaders[0] != leaders[1] and rows.min() > 1:
                return True
        return False
