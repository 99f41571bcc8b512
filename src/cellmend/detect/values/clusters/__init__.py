"""Merge the spellings of one thing into the usual one. Each cluster is one fix."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.detect.values.clusters.aliases import Aliases
from cellmend.detect.values.clusters.rows import RowEvidence
from cellmend.detect.values.clusters.spellings import Link, Spellings
from cellmend.detect.values.clusters.suffix import StuckSuffix
from cellmend.detect.values.clusters.twins import Twins
from cellmend.detect.values.clusters.typos import Typos
from cellmend.detect.values.verbatim import holds_identifiers
from cellmend.table import Fix
from cellmend.types import TextType
from cellmend.wording import quote, rows_have, slug

# With a smaller share of letters among its characters, a column holds figures.
LETTERED = 0.3

Linker = Callable[[Sequence[str]], dict[str, Link]]
Stage = type[Twins] | type[Typos] | type[Aliases] | type[StuckSuffix]
# Twins and typos come round twice, as a merge can give a spelling the lead that it lacked, or take its rival away.
_STAGES: tuple[Stage, ...] = (Twins, Typos, Twins, Typos, Aliases, StuckSuffix)


def linkers(spellings: Spellings) -> Iterator[Linker]:
    """The ways to link spellings, the surest first. Each is fitted to the spellings that those before it leave."""
    identifiers, fitted = holds_identifiers(spellings.column), dict[Stage, Spellings]()
    for stage in _STAGES:
        if fitted.get(stage) is spellings:  # Nothing was merged since, so it would find nothing new.
            continue
        find: Linker = stage(spellings).links
        if identifiers:
            find = partial(_only_asked, spellings, find)
        if stage in fitted:
            find = partial(_only_sure, find)
        fitted[stage] = spellings
        found = {text: link for text, link in find(list(spellings.counts)).items() if not spellings.is_slip(link.usual)}
        yield FittedLinker(find, spellings.counts, found)
        spellings = spellings.merged(found)


def _only_sure(find: Linker, texts: Sequence[str]) -> dict[str, Link]:
    return {text: link for text, link in find(texts).items() if link.change != "replacement"}


def _only_asked(spellings: Spellings, find: Linker, texts: Sequence[str]) -> dict[str, Link]:
    """Among identifiers, it takes a shared ID to show that two spellings are one thing."""
    return {
        text: link
        if link.change == "replacement" or spellings.relation(text, link.usual) == "same"
        else link._replace(change="replacement", evidence="identifier")
        for text, link in find(texts).items()
    }


@dataclass(frozen=True, eq=False)
class FittedLinker:
    """Keeps the links `found` for the texts that were `counted`, and finds those of others."""

    find: Linker
    counted: Mapping[str, int]
    found: Mapping[str, Link]

    def __call__(self, texts: Sequence[str]) -> dict[str, Link]:
        new = [text for text in texts if text not in self.counted]
        links = {text: self.found[text] for text in texts if text in self.found} if self.found else {}
        return links | self.find(new) if new else links


def holds_words(column: ColumnContext) -> bool:
    """Whether no type or list of the user's says how its values are spelt."""
    untyped = isinstance(column.type, TextType) and column.reference is None
    return untyped and bool(column.counts) and column.profile.summary["letters"] >= LETTERED


def never_repeats(column: ColumnContext) -> bool:
    """Whether a column is too long to list and no value of it repeats, so that it has no usual spellings."""
    return column.profile.known.counts.sum() < column.profile.size and max(column.counts.values()) == 1


def merge_fix(link: Link) -> Fix:
    """A cluster's sure spellings are one fix, and its doubtful ones another."""
    if link.evidence == "suffix":
        return Fix("suffix", "Write", "spelling", f"without {link.how}")
    if link.evidence == "state":
        return Fix("states", "Write", "spelling", "with or without a state, as the town's other rows do")
    name = "alias" if link.change == "replacement" else "merge"
    return Fix(f"{name}-{slug(link.usual.lower())}", "Merge", "spelling", f"into {quote(link.usual)}")


def _signal(column: ColumnContext, link: Link) -> Signal:
    usual, rows = quote(link.usual), column.rows_as_read(link.usual)
    reason = f"it differs from {usual} in {link.how}" + (f", and {rows_have(rows)} that spelling" if rows else "")
    return Signal(link.kind, reason, link.usual, link.change, merge_fix(link), link.evidence)


def _check(column: ColumnContext, linker: Linker) -> ValueCheck:
    return ValueCheck(
        column.position, lambda texts: {text: _signal(column, link) for text, link in linker(texts).items()}
    )


class Clusters:
    name = "clusters"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in filter(holds_words, table.columns):
            if never_repeats(column) and not column.labels:
                continue
            spellings = Spellings.of(column, column.counts, RowEvidence(table.profile, column.position))
            yield from (_check(column, linker) for linker in linkers(spellings))
