"""What a detector is fitted to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from cellmend.profile.column import ColumnProfile
from cellmend.profile.table import Profile
from cellmend.table import Label, Labels, Table
from cellmend.types import ColumnType


@dataclass(frozen=True, eq=False)
class ColumnContext:
    """One column, as the sure changes of the detectors before this one left it.

    Attributes:
        position: Where it stands in the table, from 0.
        name: Its header.
        counts: The rows that hold each text, commonest first and without blanks. A long column lists only some.
        labels: The cells of it that the user checked. Each `value` has had the same changes.
        type: What it was taken for, or what the schema says.
        declared: Whether the schema gave the type.
        reference: The values that the user allows in it, if they gave a list.
        profile: Statistics of the column as it was read. A count in a reason must come from here.
    """

    position: int
    name: str
    counts: Mapping[str, int]
    labels: Labels
    type: ColumnType
    declared: bool
    reference: Sequence[str] | None
    profile: ColumnProfile

    @cached_property
    def filled(self) -> int:
        """The rows that `counts` covers."""
        return sum(self.counts.values())

    def rows_as_read(self, text: str) -> int:
        """How many rows of the user's table hold exactly this text."""
        return int(self.profile.vocabulary.rows([text])[0])

    def changed(self, new: Mapping[str, str]) -> Self:
        """The column with some of its texts replaced."""
        counts: dict[str, int] = {}
        for text, rows in zip(map(new.get, self.counts, self.counts), self.counts.values(), strict=True):
            counts[text] = counts.get(text, 0) + rows
        counts.pop("", None)
        labels = tuple(replace(label, value=new.get(label.value, label.value)) for label in self.labels)
        return replace(self, counts=dict(Counter(counts).most_common()), labels=labels)


@dataclass(frozen=True, eq=False)
class TableContext:
    """A table's columns, its `profile` of dependencies and sampled rows, and the `checked` rows that `labels` are in.

    All but `columns` are of the table as it was read.
    """

    columns: tuple[ColumnContext, ...]
    profile: Profile
    labels: Labels
    checked: Table

    @classmethod
    def of(cls, profile: Profile, labels: Labels, checked: Table, references: Mapping[str, Sequence[str]]) -> Self:
        by_column: list[list[Label]] = [[] for _ in profile.columns]
        for label in labels:
            by_column[label.column].append(label)
        columns = []
        for at, (column, own) in enumerate(zip(profile.columns, by_column, strict=True)):
            counts = dict(zip(column.vocabulary.texts, column.vocabulary.counts.tolist(), strict=True))
            counts.pop("", None)
            name = column.name
            columns.append(
                ColumnContext(at, name, counts, tuple(own), column.type, column.declared, references.get(name), column)
            )
        return cls(tuple(columns), profile, labels, checked)

    def column(self, name: str) -> ColumnContext | None:
        return next((column for column in self.columns if column.name == name), None)
