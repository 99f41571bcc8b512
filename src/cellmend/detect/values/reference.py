"""Map a column's values onto a list of the user's own, and list those that fit nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.detect.values.clusters.aliases import Aliases
from cellmend.detect.values.clusters.keys import compact
from cellmend.detect.values.clusters.spellings import Link, Spellings
from cellmend.detect.values.clusters.typos import Typos
from cellmend.table import Fix
from cellmend.types import TextType
from cellmend.wording import quote, slug

# A listed value counts as this many rows, so that it outweighs any spelling that is not listed.
LISTED_ROWS = 1_000
# The least share of characters in common, from which the nearest entry is suggested, and its lead over the next.
SIMILAR, MARGIN = 0.8, 0.05
# Comparisons of a value with an entry that one search may make. Past that, values are listed with no nearest entry.
MOST_COMPARISONS = 50_000_000

_UNLISTED = "it is not in the list for this column"


@dataclass(frozen=True, eq=False)
class ReferenceList:
    column: ColumnContext
    entries: Spellings

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        unlisted = [text for text in texts if text not in self.entries.counts]
        links: dict[str, Link] = {}
        for find in (self._twins, self._typos.links, self._aliases.links, self._nearest):
            if rest := [text for text in unlisted if text not in links]:
                links |= find(rest)
        return {text: self._signal(links.get(text)) for text in unlisted}

    def _signal(self, link: Link | None) -> Signal:
        if link is None:
            return Signal("rule", _UNLISTED, evidence="unlisted")
        reason = f"{_UNLISTED}, and differs from {quote(link.usual)} in {link.how}"
        if link.change != "replacement":
            fix = Fix("reference", "Write", "spelling", "as its list does")
            return Signal("rule", reason, link.usual, link.change, fix, link.change)
        fix = Fix(f"reference-{slug(link.usual.lower())}", "Merge", "spelling", f"into {quote(link.usual)}")
        return Signal(
            "rule", reason, link.usual, "replacement", fix, "nearest" if link.evidence == "nearest" else "alias"
        )

    def _keys(self, text: str, key: str) -> Iterator[Hashable]:
        """From the closest likeness to the loosest. A typed column's values also match by what they mean."""
        yield "case", text.casefold()
        if (
            not isinstance(self.column.type, TextType)
            and len(meanings := {each.meaning for each in self.column.type.read(text)}) == 1
        ):
            yield "meaning", meanings.pop()
        yield "words", compact(key)

    @cached_property
    def _by_key(self) -> dict[Hashable, list[str]]:
        found = defaultdict(list)
        for entry, key in self.entries.keys.items():
            for each in self._keys(entry, key):
                found[each].append(entry)
        return found

    def _twins(self, texts: Sequence[str]) -> dict[str, Link]:
        links = {}
        for text, key in zip(texts, self.entries.fold(texts), strict=True):
            entries = next(filter(None, map(self._by_key.get, self._keys(text, key))), ())
            if len(entries) == 1:
                links[text] = Link(entries[0], "how it is written", "twin", "respelling")
        return links

    @cached_property
    def _typos(self) -> Typos:
        return Typos(self.entries)

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases(self.entries)

    def _nearest(self, texts: Sequence[str]) -> dict[str, Link]:
        links, entries, keys = {}, list(self.entries.keys), list(self.entries.keys.values())
        texts = texts[: MOST_COMPARISONS // max(len(entries), 1)]
        for text, key in zip(texts, self.entries.fold(texts), strict=True):
            near = extract(key, keys, scorer=Indel.normalized_similarity, limit=2, score_cutoff=SIMILAR - MARGIN)
            scores = [score for _, score, _ in near] + [0, 0]
            if scores[0] >= max(SIMILAR, scores[1] + MARGIN):
                links[text] = Link(entries[near[0][2]], "a few characters", "nearest")
        return links


class Reference:
    name = "reference"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            if column.reference is not None:
                entries = Spellings.of(column, dict.fromkeys(filter(None, column.reference), LISTED_ROWS))
                yield ValueCheck(column.position, ReferenceList(column, entries).signals)
