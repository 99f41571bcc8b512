"""Counts by integer key: the one structure behind shapes, magnitudes and pairs of values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cellmend.table import Floats, Ints

# Keys that span at most this many slots for each one used are indexed directly: more memory, no search.
DIRECT_SPREAD = 16


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct keys in rising order, and how often each was seen. Keys below `direct` are never searched for.

    >>> Tally.of(np.array([7, 3, 7])).get(np.array([7, 5, 3])).tolist()
    [2, 0, 1]
    """

    keys: Ints
    counts: Ints
    direct: int = 4096

    @classmethod
    def of(cls, keys: Ints) -> Self:
        ordered = np.sort(keys)
        starts = run_starts(ordered)
        return cls(ordered[starts], run_lengths(starts, len(ordered)))

    @classmethod
    def gather(cls, keys: Ints, counts: Ints) -> Self:
        """Add up the counts of equal keys. Quickest when the keys come in sorted runs."""
        order = np.argsort(keys, kind="stable")
        starts = run_starts(keys[order])
        return cls(keys[order[starts]], np.add.reduceat(counts[order], starts))

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls.gather(np.concatenate([p.keys for p in parts]), np.concatenate([p.counts for p in parts]))

    @cached_property
    def _direct(self) -> Ints | None:
        if len(self.keys) and (self.keys[0] < 0 or self.keys[-1] > DIRECT_SPREAD * len(self.keys) + self.direct):
            return None
        slots = np.full(self.keys.max(initial=0) + 3, -1, np.int32)
        slots[self.keys + 1] = np.arange(len(self.keys))
        return slots

    @cached_property
    def _padded(self) -> Ints:
        return np.append(self.counts, 0)

    def find(self, keys: Ints) -> Ints:
        """The position of each key, or -1."""
        if self._direct is not None:
            return self._direct.take(keys + 1, mode="clip")
        at = np.searchsorted(self.keys, keys)
        return np.where(self.keys.take(at, mode="clip") == keys, at, -1)

    def get(self, keys: Ints) -> Ints:
        return self._padded[self.find(keys)]


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal items begins."""
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(first)


def run_lengths(starts: Ints, total: int) -> Ints:
    ends = np.empty_like(starts)
    ends[:-1], ends[-1:] = starts[1:], total
    return ends - starts


def ranks(groups: Ints, scores: Floats | Ints) -> Ints:
    """Each item's place in its group, from 0 for the highest score. Ties keep their order."""
    # One sort of packed keys is several times quicker than a sort by two. A float32's bits order as its value does.
    bits = (0 - scores).astype(np.float32).view(np.int32).astype(np.int64)
    order = np.argsort((groups.astype(np.int64) << 32) + np.where(bits < 0, -(2**31) - bits, bits), kind="stable")
    starts = run_starts(groups[order])
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.repeat(starts, run_lengths(starts, len(order)))
    return places


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start, ..., start + length - 1`, joined."""
    return np.asarray(np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum()))


def scramble(numbers: Ints, salt: int = 0) -> Ints:
    """SplitMix64's finaliser: a hash that is the same in every process and release."""
    mixed = numbers.astype(np.uint64) + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ (mixed >> np.uint64(31))).view(np.int64)
