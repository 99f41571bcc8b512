"""Codes that a spreadsheet took for numbers or dates: `2.04512E+11`, `2-Sep`, and `2108` for `02108`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Cells, RowCheck, Signal, by_row
from cellmend.detect.rows.context_keys import KeyedValues, UsualKinds, keys_of
from cellmend.detect.rows.damage import DAMAGES, Damage, LostZeros
from cellmend.table import Bools, Fix, Table
from cellmend.types.identifier import IdentifierType
from cellmend.types.phone import PhoneType
from cellmend.types.postcode import PostcodeType
from cellmend.wording import quote

# A column of fewer codes than this may be a short list in which `100` and `0100` are both meant.
MANY_CODES = 30
# A spreadsheet strips all that it opens. Fewer short postcodes than this may be those of another country.
STRIPPED_CODES = 3
# The texts from which a column's sort of damage is chosen.
SURVEYED = 5_000

_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class SpreadsheetDamage:
    name: str = "spreadsheet"

    def fit(self, table: TableContext) -> Iterator[RowCheck]:
        for column in table.columns:
            texts = [text for text in islice(column.profile.vocabulary.texts, 0, None, _step(column)) if text]
            if _DIGIT.search(joined := "\n".join(texts)):
                damages = (kind.of(column, texts, joined) for kind in DAMAGES)
                yield from (RowCheck(Recovery(table, column, each).signals) for each in damages if each)


def _step(column: ColumnContext) -> int:
    return 1 + len(column.profile.vocabulary.texts) // SURVEYED


@dataclass(frozen=True, eq=False)
class Recovery:
    """Finds the value that one sort of damage destroyed, in the rows that share a key or in the rest of the column."""

    table: TableContext
    column: ColumnContext
    damage: Damage

    def signals(self, chunk: Table) -> Iterator[Cells[Signal]]:
        column = chunk.columns[self.column.position]
        if not len(rows := np.flatnonzero(self._damaged(chunk))):
            return
        strangers = self._kinds.strangers(chunk)[rows].tolist()
        keyed = [chunk.columns[key.column].read(rows) for key in self._keys]
        known: dict[tuple[object, ...], Signal | None] = {}
        said = {}
        for row, text, stranger, *keys in zip(rows.tolist(), column.read(rows), strangers, *keyed, strict=True):
            if (case := (text, stranger, *keys)) not in known:
                known[case] = self._signal(text, stranger, keys)
            if signal := known[case]:
                said[row] = signal
        yield by_row(self.column.position, said)

    def _damaged(self, rows: Table) -> Bools:
        column = rows.columns[self.column.position]
        shown: Bools = np.array([self.damage.shows(text) for text in column.distinct()], bool)
        return shown[column.codes]

    @cached_property
    def _intact(self) -> Bools:
        sample = self.table.profile.table_counts.sample
        column = sample.columns[self.column.position]
        return np.asarray(~self._damaged(sample) & np.array(list(map(bool, column.distinct())), bool)[column.codes])

    @cached_property
    def _keys(self) -> list[KeyedValues]:
        return list(keys_of(self.table, self.column.position, self._intact))

    @cached_property
    def _kinds(self) -> UsualKinds:
        return UsualKinds.of(self.table, self.column.position, self._intact)

    @cached_property
    def _originals(self) -> Mapping[str, list[str]]:
        """The intact texts of the column, by what the damage would leave of them."""
        found: dict[str, list[str]] = {}
        for text in self.column.profile.vocabulary.texts:
            for remains in () if self.damage.shows(text) else self.damage.remains(text):
                found.setdefault(remains, []).append(text)
        return found

    def _signal(self, text: str, stranger: bool, keys: Sequence[str]) -> Signal | None:
        damage = self.damage
        originals = self._originals.get(damage.key(text), [])
        told = {key.values.get(own): key.column for key, own in zip(self._keys, keys, strict=True)}
        if len(agreed := [each for each in originals if each in told]) == 1:
            source = self.table.columns[told[agreed[0]]].name
            reason = f"{damage.cause}, and rows with the same {source} have {quote(agreed[0])}"
            return self._restore(reason, agreed[0], "key", True, "from other rows of the same kind")
        if isinstance(damage, LostZeros):
            return None if stranger else self._padded(text.zfill(damage.width), told)
        if len(originals) == 1 and self._repeats:
            reason = f"{damage.cause}, and {quote(originals[0])} is the one value here that it would turn into this"
            return self._restore(reason, originals[0], "twin", damage.exact, "from the one value that fits")
        return Signal("format", f"{damage.cause}, and no other row tells the value", evidence=f"{damage.name} lost")

    @cached_property
    def _repeats(self) -> bool:
        """Whether the column's values recur. If they do not, one that fits belongs to another row."""
        return 2 * len(self.column.counts) <= self.column.filled

    @cached_property
    def _damaged_texts(self) -> int:
        return sum(map(self.damage.shows, self.column.counts))

    def _padded(self, padded: str, told: Mapping[str | None, int]) -> Signal | None:
        kind, reason = self.column.type, f"{self.damage.cause}: codes here have {len(padded)} digits"
        held = padded in self.column.counts
        # A row that its key gives another value is damaged in another way, and one that no key knows is another thing.
        if told.keys() - {None} or (held and told):
            return None
        if isinstance(kind, PostcodeType) and not held and self._damaged_texts < STRIPPED_CODES:
            return self._restore(reason, padded, "stray", False, "to the column's width") if kind.read(padded) else None
        if isinstance(kind, IdentifierType | PhoneType | PostcodeType):
            return self._restore(reason, padded, "typed", True, "to the column's width") if kind.read(padded) else None
        if len(self.column.counts) < MANY_CODES:
            return None
        return self._restore(reason, padded, "width", False, "to the column's width")

    def _restore(self, reason: str, value: str, evidence: str, sure: bool, detail: str) -> Signal:
        name = f"{self.damage.name} {evidence}"
        fix = Fix(name.replace(" ", "-"), "Restore", "code", f"that {self.damage.effect}, {detail}")
        return Signal("format", reason, value, "correction" if sure else "replacement", fix, name)
