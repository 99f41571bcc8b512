"""The profile of a whole table, worked out from its counts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cellmend.profile.column import ColumnProfile, Types
from cellmend.profile.dependencies import Dependency
from cellmend.profile.groups import Groups
from cellmend.profile.substrings import SubstringDependency, find_substring_dependencies
from cellmend.profile.table_counts import TableCounts
from cellmend.profile.tally import Tally, scramble
from cellmend.profile.words import Words
from cellmend.table import Floats, Ints
from cellmend.types import ColumnType
from cellmend.types.protocol import DeclaredType

# The commonest values of each column, by which a value in the wrong column is recognised.
TYPICAL_VALUES = 300
NO_HOME = (0, -1)
# Two columns are blank together if this share of the blanks of one meet the other's, in this many sampled rows, and
# this many times more often than by chance. Looser would take more scattered blanks for meant.
TOGETHER, TOGETHER_ROWS, TOGETHER_LIFT = 0.7, 8, 3


@dataclass(frozen=True, eq=False)
class Profile:
    """`groups` lists each column's dependencies, strongest first. A misspelt key counts as its original."""

    table_counts: TableCounts
    columns: tuple[ColumnProfile, ...]
    groups: tuple[tuple[Groups, ...], ...]

    @classmethod
    def of(
        cls,
        table_counts: TableCounts,
        types: Types = (),
        declared: Mapping[str, ColumnType | DeclaredType] | None = None,
    ) -> Self:
        """`types` are the user's own, and `declared` the types of some columns, by name."""
        columns = tuple(
            ColumnProfile.of(name, each, table_counts.size, types, (declared or {}).get(name))
            for name, each in zip(table_counts.names, table_counts.vocabularies, strict=True)
        )
        groups: list[list[Groups]] = [[] for _ in columns]
        by_key: dict[tuple[int, ...], Groups] = {}
        for dependency, pairs in zip(table_counts.dependencies, table_counts.pairs, strict=True):
            pairs = _merge_misspelt_keys(table_counts, columns, dependency, pairs)
            own = Groups.of(table_counts, dependency, pairs)
            first = by_key.setdefault(dependency.key, own)  # Dependencies with the same key share their groups.
            groups[dependency.target].append(replace(own, sizes=first.sizes, rows=first.rows))
        return cls(table_counts, columns, tuple(map(tuple, groups)))

    @cached_property
    def words(self) -> Words:
        return Words.of([] if column.numbers.throughout else column.known.texts for column in self.columns)

    @cached_property
    def keyed_by(self) -> tuple[list[Groups], ...]:
        """For each column, the dependencies whose whole key it is."""
        keyed: tuple[list[Groups], ...] = tuple([] for _ in self.columns)
        for groups in (each for listed in self.groups for each in listed if len(each.dependency.key) == 1):
            keyed[groups.dependency.key[0]].append(groups)
        return keyed

    @cached_property
    def substring_dependencies(self) -> tuple[tuple[SubstringDependency, ...], ...]:
        return find_substring_dependencies(self.table_counts.sample)

    @cached_property
    def blank_with(self) -> tuple[list[int], ...]:
        """For each column, the others that are blank in the same rows, as when a section of a form does not apply."""
        sample, optional = self.table_counts.sample, [at for at, column in enumerate(self.columns) if column.blank >= 0]
        blank = np.zeros((len(optional), len(sample)), np.float32)
        for row, at in zip(blank, optional, strict=True):
            row[:] = self.columns[at].vocabulary.encode(sample.columns[at]) == self.columns[at].blank
        both, each = blank @ blank.T, blank.sum(1)
        together = (both >= np.maximum(TOGETHER * np.minimum.outer(each, each), TOGETHER_ROWS)) & ~np.eye(
            len(each), dtype=bool
        )
        together &= both * len(sample) > TOGETHER_LIFT * np.outer(each, each)
        found = {at: np.compress(row, optional).tolist() for at, row in zip(optional, together, strict=True)}
        return tuple(found.get(at, []) for at in range(len(self.columns)))

    @cached_property
    def homes(self) -> dict[str, list[tuple[int, int]]]:
        """For the typical values of the table: the (count, column) of the two places where they repeat most."""
        homes: dict[str, list[tuple[int, int]]] = {}
        for position, column in enumerate(self.columns):
            for text, count in zip(column.known.texts, column.known.counts[:TYPICAL_VALUES].tolist(), strict=False):
                if text and count > 1:
                    homes.setdefault(text, []).append((count, position))
        return {text: sorted([*places, NO_HOME], reverse=True)[:2] for text, places in homes.items()}

    @cached_property
    def shape_homes(self) -> dict[int, int]:
        """For each shape that most cells of a column have: that column."""
        shapes = [
            (column.norms.forms["shape"].rows, position)
            for position, column in enumerate(self.columns)
            if column.filled
        ]
        return {
            int(rows.keys[rows.counts.argmax()]): position
            for rows, position in shapes
            if 2 * rows.counts.max() > rows.counts.sum()
        }

    @cached_property
    def cohesion(self) -> tuple[Floats, ...]:
        """For each value: how often the rows that share a key with its rows hold it too, in its best dependency."""
        return tuple(
            np.fmax.reduce([np.full(self.table_counts.radix(position), np.nan), *(each.cohesion() for each in groups)])
            for position, groups in enumerate(self.groups)
        )

    @cached_property
    def disorder(self) -> tuple[Floats, ...]:
        """For each value: how much less its rows agree on the columns that it determines than other values' rows."""
        sums = [np.zeros((2, self.table_counts.radix(position))) for position in range(len(self.columns))]
        for groups in (each for keyed in self.keyed_by for each in keyed):
            disorder, weight = groups.disorder()
            sums[groups.dependency.key[0]][:, groups.sizes.keys] += disorder * weight, weight
        return tuple(total / (weight + 0.1) for total, weight in sums)

    @cached_property
    def _copies(self) -> Ints:
        """The ids, by [column, row], of the sampled rows that another row repeats in full."""
        ids = self.table_counts.encode(self.table_counts.sample)
        hashes = np.sum([scramble(each, at) for at, each in enumerate(ids)], axis=0)
        return np.array(ids)[:, Tally.of(hashes).get(hashes) > 1]

    def copied(self, position: int) -> list[int]:
        """The ids of the values that repeat only because a whole row does. That is a fault of the row, not the cell."""
        ids, rows = np.unique(self._copies[position], return_counts=True)
        return list(ids[rows == self.columns[position].known.counts.take(ids, mode="clip")])

    def originals(self, ids: list[Ints]) -> list[Ints]:
        """Each key column's ids, with misspellings replaced by their originals."""
        keys = {column for dependency in self.table_counts.dependencies for column in dependency.key}
        return [self.columns[at].originals.take(each) if at in keys else each for at, each in enumerate(ids)]


def _merge_misspelt_keys(
    table_counts: TableCounts, columns: tuple[ColumnProfile, ...], dependency: Dependency, pairs: Tally
) -> Tally:
    if not any(columns[column].misspelt.size for column in dependency.key):
        return pairs
    radix = table_counts.radix(dependency.target)
    rest, values = np.divmod(pairs.keys, radix)
    keys, scale = np.zeros_like(rest), 1
    for column in reversed(dependency.key):
        rest, ids = np.divmod(rest, table_counts.radix(column))
        keys, scale = keys + columns[column].originals[ids].astype(np.int64) * scale, scale * table_counts.radix(column)
    return Tally.gather(keys * radix + values, pairs.counts)
