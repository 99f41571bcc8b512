"""The spellings of a column, or of the items in its lists, and links from one spelling to another."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

from cellmend.detect.context import ColumnContext
from cellmend.detect.values.clusters.keys import folded
from cellmend.detect.values.clusters.rows import Relation, RowEvidence
from cellmend.table import Change, Kind
from cellmend.types import ColumnSample

# The commonest spellings, which show what a column holds. More is slower on wide tables.
SURVEYED = 200
# With this share of codes and symbols among them, a column has no spelling, and its case may be its meaning.
CODED = 0.4
LONGEST_CODE = 40
# Among more values than this, some different names are a letter or a space apart: La Mesa and Lamesa.
CROWDED = 300

_PEOPLE = {"surname", "forename", "firstname", "lastname", "first", "last", "given", "family", "fname", "lname"}
_PEOPLE |= {"person", "author", "patient", "student", "player", "employee", "contact", "vorname", "nachname", "prenom"}
_PLACES = {"city", "town", "county", "suburb", "location", "locality", "municipality", "region", "district", "place"}
_PLACES |= {"ville", "stadt", "ort", "ciudad", "cidade", "village", "borough"}
_CODE = re.compile(r"[^\s]{1,2}|(?=\S*\d)\S+|[^\saeiouyà-ÿ\u0100-\uffff]+|[a-z]{1,2}[A-Z]\S*", re.ASCII)
_ERRATIC = re.compile(r"[A-Za-z]*(?:[a-z][A-Z]{2}|[A-Z]{2}[a-z]|[a-z][A-Z][a-z]?$|[a-z][A-Z][a-z][A-Z])[A-Za-z]*")
_CAPITAL_WORD = re.compile(r"[A-Z]{4,}(?<![B-DF-HJ-NP-TV-XZ]{4})")


class Link(NamedTuple):
    """A spelling stands for the `usual` one. `how` says in what they differ, and the rest is as in a `Signal`."""

    usual: str
    how: str
    evidence: str
    change: Change = "replacement"
    kind: Kind = "format"


def is_code(text: str) -> bool:
    """Whether a text looks like a code or a symbol, and not like words.

    >>> [is_code(text) for text in ("mW", "K4F", "USA", "kWh", "Dog", "FRESNO", "Route 66")]
    [True, True, True, True, False, False, False]
    """
    if len(text) <= LONGEST_CODE and _ERRATIC.fullmatch(text):
        return True
    return bool(_CODE.fullmatch(text)) and not _CAPITAL_WORD.fullmatch(text) and (text.isascii() or len(text) > 2)


def names_people(column: ColumnContext) -> bool:
    """Whether its header says that a column holds people's names."""
    words = ColumnSample(column.name, (), ()).name_words
    return (bool(words & _PEOPLE) and words <= _PEOPLE | {"name", "names", "full", "middle"}) or words in (
        {"f", "name"},
        {"l", "name"},
    )


@dataclass(frozen=True, eq=False)
class Spellings:
    """`counts` are commonest first, and `keys` their folded texts. The items of lists have no `evidence` from rows."""

    column: ColumnContext
    counts: Mapping[str, int]
    keys: Mapping[str, str]
    evidence: RowEvidence | None

    @classmethod
    def of(cls, column: ColumnContext, counts: Mapping[str, int], evidence: RowEvidence | None = None) -> Self:
        return cls(column, counts, dict(zip(counts, folded(list(counts)), strict=True)), evidence)

    def merged(self, links: Mapping[str, Link]) -> Self:
        """The spellings that are left once those links are followed that need no asking."""
        sure = {text: link.usual for text, link in links.items() if link.change != "replacement"}
        if not sure:
            return self
        counts = Counter(self.counts)
        for text, usual in sure.items():
            counts[usual] += counts.pop(text)
        return replace(self, counts=dict(counts.most_common()))

    def fold(self, texts: Sequence[str]) -> list[str]:
        new = [text for text in texts if text not in self.keys]
        keys = dict(zip(new, folded(new), strict=True)) if new else {}
        return [keys[text] if text in keys else self.keys[text] for text in texts]

    def lead(self, usual: str, text: str) -> float:
        """How many times commoner one spelling is. A text that was not counted stands in one row."""
        return self.counts[usual] / self.counts.get(text, 1)

    def is_slip(self, text: str) -> bool:
        """Whether a spelling is itself a near copy of a much commoner one, so that no other should become it."""
        profile = self.column.profile
        at = profile.vocabulary.index.get(text)
        if at is None or (original := profile.known.texts[profile.originals[at]]) == text:
            return False
        return self.counts.get(original, 0) > self.counts[text]

    def relation(self, text: str, usual: str) -> Relation:
        return self.evidence.relation(text, usual) if self.evidence else "unknown"

    @cached_property
    def surveyed(self) -> list[str]:
        return list(islice(self.counts, SURVEYED))

    @cached_property
    def coded(self) -> bool:
        leading = {text.lower(): text for text in reversed(self.surveyed)}
        return sum(map(is_code, leading.values())) > CODED * len(leading)

    @property
    def crowded(self) -> bool:
        return len(self.counts) > CROWDED

    @cached_property
    def singles(self) -> int:
        """The spellings that one row holds. The more there are, the likelier one resembles another by chance."""
        return sum(rows == 1 for rows in self.counts.values())

    @cached_property
    def people(self) -> bool:
        return names_people(self.column)

    @cached_property
    def places(self) -> bool:
        return not _PLACES.isdisjoint(ColumnSample(self.column.name, (), ()).name_words)
