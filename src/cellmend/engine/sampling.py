"""Choose the rows that will teach the most.

Cells fall into families: those of one column that are doubtful in the same way, or written in the same shape.
A row is worth the families that it would teach about, and a family is worth less with each label that it has.
"""

import re
from bisect import bisect
from collections import Counter

import numpy as np

from cellmend.profile.groups import Groups
from cellmend.profile.letters import FOREIGN, Letters
from cellmend.profile.table_counts import TableCounts
from cellmend.profile.tally import Tally, scramble
from cellmend.table import Bools, Floats, Ints, Labels, Table
from cellmend.types.placeholders import placeholder

# What a family keeps of its worth after a label that confirms a cell, and after one that corrects it.
AFTER_CONFIRMED, AFTER_CORRECTED = 0.35, 0.75
# A shape held by fewer of a column's cells than this is too rare to be a family of its own.
FAMILY_SHARE = 0.01
# What a row keeps of its worth for each contested group in which a row has been checked.
AFTER_SAME_GROUP = 0.2
# How much more a row is worth if no two rows of its contested groups agree.
DISPUTE = 3

# Rare values are doubtful in a column where they fill less than this share of the cells.
MOST_RARE = 0.35
# Dependencies weaker than this are not consulted. One whose purity lies between these bounds is contested.
LEAST_STRENGTH = 0.2
CONTESTED = (0.3, 0.8)
# A cell is contradicted if this share of its group holds another value.
AGREED = 0.6
# How much more a column is worth once two corrections there lead to values that it does not hold.
CONVERTED = 3

_DIGITS = re.compile("[0-9]+")
_SIZES = (1, 13, 32, 100, 10_000)
_BLANK, _FOREIGN, _RARE, _CONTRADICTED = range(1, 5)


def choose_rows(table_counts: TableCounts, labels: Labels, checked: Table, n: int) -> list[int]:
    sample = table_counts.sample
    if not len(sample):
        return []
    ids = table_counts.encode(sample)
    contradicted = np.zeros((len(ids), len(sample)), bool)
    contested, disputes = [], []
    for dependency, pairs in zip(table_counts.dependencies, table_counts.pairs, strict=True):
        if len(dependency.key) > 1 or dependency.strength < LEAST_STRENGTH:
            continue
        groups = Groups.of(table_counts, dependency, pairs)
        at = groups.sizes.find(table_counts.key_codes(dependency.key, ids))
        leading, filled = groups.leader_counts[0, at], groups.filled(at)
        if groups.purity > CONTESTED[0]:
            contradicted[dependency.target] |= (leading > AGREED * (filled + 1)) & (
                groups.leaders[0, at] != ids[dependency.target]
            )
        if CONTESTED[0] < groups.purity < CONTESTED[1]:
            contested.append(at)
            # One label settles a whole group, which is worth most where its rows agree least.
            disputes.append(1 - leading / (filled + groups.blanks[at] + 1))
    families, worth = _families(table_counts, ids, contradicted, labels)
    places = np.array(contested).reshape(len(contested), len(sample))
    fresh = np.ones(len(sample)) + DISPUTE * np.mean(disputes or [0], axis=0)

    def spend(row: int) -> None:
        if contested:
            fresh[:] *= AFTER_SAME_GROUP ** (places == places[:, row, None]).mean(0)
        fresh[row] = 0

    place = {row: at for at, row in enumerate(sample.rows.tolist())}
    for label in labels:
        if label.row in place:
            worth[families[label.column, place[label.row]]] *= AFTER_CORRECTED if label.wrong else AFTER_CONFIRMED
    # A row of which only some cells were labelled has been seen too.
    for row in checked.rows.tolist():
        if row in place:
            spend(place[row])

    jitter = 1 + 0.05 * (scramble(sample.rows, table_counts.seed) / 2.0**63)
    chosen = []
    for _ in range(min(n, int((fresh > 0).sum()))):
        row = int(np.argmax(np.where(fresh > 0, worth[families].sum(0) * jitter * fresh, -1)))
        chosen.append(int(sample.rows[row]))
        worth[families[:, row]] *= (AFTER_CONFIRMED + AFTER_CORRECTED) / 2
        spend(row)
    return chosen


def _families(table_counts: TableCounts, ids: list[Ints], contradicted: Bools, labels: Labels) -> tuple[Ints, Floats]:
    """Each sampled cell's family, by [column, row], and the worth of each family."""
    families, worth, offset = [], [], 0
    converted = Counter(
        label.column
        for label in labels
        if label.wrong and label.truth not in table_counts.vocabularies[label.column].index
    )
    for position, (vocabulary, held, conflicts) in enumerate(
        zip(table_counts.vocabularies, ids, contradicted, strict=True)
    ):
        distinct, cells, counts = np.unique(held, return_inverse=True, return_counts=True)
        texts = [vocabulary.texts[at] for at in distinct.tolist()]
        kinds = _kinds(texts, counts)
        if converted[position] > 1:
            kinds += np.array([_sizes(text) for text in texts]) * (np.abs(kinds) > _CONTRADICTED)
        kinds = kinds[cells]
        kinds[conflicts & (kinds != _BLANK) & (kinds != _RARE)] = _CONTRADICTED
        tally = Tally.of(kinds)
        share = tally.counts / len(kinds)
        doubtful = (tally.keys > 0) & (tally.keys <= _CONTRADICTED)
        # A family that most rows belong to gets its labels without being sought.
        sought = np.where(doubtful, 1, 0.5) * (CONVERTED if converted[position] > 1 else 1)
        worth.append(np.sqrt(share) * (1 - share) ** 2 * sought)
        families.append(offset + tally.find(kinds))
        offset += len(share)
    return np.array(families), np.concatenate(worth)


def _kinds(texts: list[str], counts: Ints) -> Ints:
    letters = Letters.of(texts)
    shapes = letters.shapes()
    share = Tally.gather(shapes, counts).get(shapes) / counts.sum()
    # In free text no shape is common, and an uncommon one means nothing.
    kinds = np.where(share > FAMILY_SHARE, shapes, letters.alphabets() * (share @ counts > 0.1 * counts.sum()))
    rare = counts <= 1 + FAMILY_SHARE * counts.max()
    if counts[rare].sum() < MOST_RARE * counts.sum():
        kinds[rare & (share > 0.1) | rare & (share <= FAMILY_SHARE)] = _RARE
    kinds[letters.total(letters.classes == FOREIGN) > 0] = _FOREIGN
    absent = [at for at in np.flatnonzero(counts > 1).tolist() if placeholder(texts[at])]
    kinds[absent] = shapes[absent] + 1
    kinds[letters.lengths == 0] = _BLANK
    return kinds


def _sizes(text: str) -> int:
    """The size and padding of a short text's numbers, so that a conversion is tried on all sorts before it spreads."""
    numbers = _DIGITS.findall(text) if len(text) < 30 else []
    return sum((2 * bisect(_SIZES, int(n)) + (n[0] == "0")) * 16**place for place, n in enumerate(numbers[:4]))
