"""Cells that hold several items. The items are clustered as the values of a column are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Self

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.detect.values.clusters import Linker, holds_words, linkers, merge_fix
from cellmend.detect.values.clusters.spellings import Spellings
from cellmend.table import Fix
from cellmend.wording import quote

# The commonest values, which show whether a column holds lists. More is slower on wide tables.
SURVEYED = 300
# This share of them must have a separator, and each item must be in this many of them on average.
SEPARATED, RECURRENCE = 0.3, 3
# This share of the items must stand first in one list and later in another. "Lyon, France" has two fields.
UNORDERED = 0.3
# The spacing around separators is the column's own if this share of them have it.
USUAL_SPACING = 0.8

_SEPARATORS = ",;|/\n"


@dataclass(frozen=True)
class ListFormat:
    """`between` matches what stands between and around items, brackets and quotes included."""

    separator: str
    between: re.Pattern[str]

    @classmethod
    def infer(cls, column: ColumnContext) -> Self | None:
        texts = list(islice(column.counts, SURVEYED))
        joined = "".join(texts)
        separator = max(_SEPARATORS, key=joined.count)
        if sum(separator in text for text in texts) < max(SEPARATED * len(texts), RECURRENCE):
            return None
        quoted = "[\"']?" if all(text[0] in "[{" for text in texts) else ""
        ends = rf"|\A[\[{{]{quoted}|{quoted}[\]}}]\Z" if quoted else ""
        found = cls(separator, re.compile(rf"({quoted} {{0,3}}{re.escape(separator)} {{0,3}}{quoted}{ends})"))
        lists = [found.items(text) for text in texts]
        items = {item for each in lists for item in each}
        first, later = {each[0] for each in lists if each}, {item for each in lists for item in each[1:]}
        recurrent = sum(map(len, lists)) >= RECURRENCE * len(items)
        return found if recurrent and len(first & later) >= UNORDERED * len(items) else None

    def items(self, text: str) -> list[str]:
        return [item for item in self.between.split(text)[::2] if item]

    def gaps(self, text: str) -> list[str]:
        return [gap for gap in self.between.split(text)[1::2] if gap.strip(" ") == self.separator]


def _respaced(form: ListFormat, usual: str, texts: Sequence[str]) -> dict[str, Signal]:
    reason = f"most items in this column are separated by {quote(usual)}"
    fix = Fix("separators", "Separate the items of", "list", f"by {quote(usual)}")
    # A mark between digits is part of a number.
    odd = (text for text in texts if set(form.gaps(text)) - {usual} and not re.search(r"\d[,/]\d", text))
    return {text: Signal("format", reason, usual.join(form.items(text)), "respelling", fix, "spacing") for text in odd}


def _relinked(form: ListFormat, linker: Linker, texts: Sequence[str]) -> dict[str, Signal]:
    links = linker(list({item: None for text in texts for item in form.items(text)}))
    found = {}
    for text in texts if links else ():
        parts = form.between.split(text)
        linked = {item: links[item] for item in parts[::2] if item in links}
        # A list that holds both spellings tells them apart.
        linked = {item: link for item, link in linked.items() if link.usual not in parts}
        sure = {item: link for item, link in linked.items() if link.change != "replacement"}
        if chosen := sure or dict(islice(linked.items(), 1)):
            item, link = next(iter(chosen.items()))
            new = "".join(chosen[part].usual if part in chosen else part for part in parts)
            reason = f"its item {quote(item)} differs from the commoner {quote(link.usual)} in {link.how}"
            evidence = "item" if sure else "item in doubt"
            found[text] = Signal(link.kind, reason, new, link.change, merge_fix(link), evidence)
    return found


class Lists:
    name = "lists"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in filter(holds_words, table.columns):
            if (form := ListFormat.infer(column)) is None:
                continue
            items, gaps = Counter[str](), Counter[str]()
            for text, rows in column.counts.items():
                items.update(dict.fromkeys(form.items(text), rows))
                gaps.update(form.gaps(text))
            usual, count = [*gaps.most_common(1), ("", 0)][0]
            if count > USUAL_SPACING * gaps.total() and not column.profile.vocabulary.texts[0].startswith(("[", "{")):
                yield ValueCheck(column.position, partial(_respaced, form, usual))
            for linker in linkers(Spellings.of(column, dict(items.most_common()))):
                yield ValueCheck(column.position, partial(_relinked, form, linker))
