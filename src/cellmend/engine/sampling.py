"""Choose the rows that will teach the most.

Cells fall into families: those of one column that are doubtful in the same way, or written in the same shape.
A row is worth the families that it would teach about, and a family is worth less with each label that it has.
"""

import numpy as np

from cellmend.candidates.context import Keys, contradicted
from cellmend.profile.census import Census
from cellmend.profile.table import Profile
from cellmend.profile.tally import Tally, scramble
from cellmend.table import Floats, Ints, Labels, Table

# What a family keeps of its worth after a label that confirms a cell, and after one that corrects it.
AFTER_CONFIRMED, AFTER_CORRECTED = 0.35, 0.75
# A shape held by fewer of a column's cells than this is too rare to be a family of its own.
FAMILY_SHARE = 0.01
# What a row keeps of its worth for each contested group in which a row has been checked.
AFTER_SAME_GROUP = 0.2
# How much more a row is worth if no two rows of its contested groups agree.
DISPUTE = 3

_BLANK, _FOREIGN, _MISSPELT, _CONTRADICTED = range(1, 5)


def choose_rows(census: Census, labels: Labels, checked: Table, n: int) -> list[int]:
    profile, sample = Profile.of(census), census.sample
    ids = census.encode(sample)
    keys = Keys(profile, ids)
    families, worth = _families(profile, keys)
    contested = [
        each
        for groups in profile.groups
        for each in groups
        if len(each.dependency.key) == 1 and 0.3 < each.purity < 0.8
    ]
    places = np.array([keys.of(each)[1] for each in contested]).reshape(len(contested), len(sample))
    # One label settles a whole group, which is worth most where its rows agree least.
    disputes = [
        1 - (each.leader_counts[0] / (each.filled + each.blanks + 1))[at]
        for each, at in zip(contested, places, strict=True)
    ]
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

    jitter = 1 + 0.05 * (scramble(sample.rows, census.seed) / 2.0**63)
    chosen = []
    for _ in range(min(n, int((fresh > 0).sum()))):
        row = int(np.argmax(np.where(fresh > 0, worth[families].sum(0) * jitter * fresh, -1)))
        chosen.append(int(sample.rows[row]))
        worth[families[:, row]] *= (AFTER_CONFIRMED + AFTER_CORRECTED) / 2
        spend(row)
    return chosen


def _families(profile: Profile, keys: Keys) -> tuple[Ints, Floats]:
    """Each sampled cell's family, by [column, row], and the worth of each family."""
    families, worth, offset = [], [], 0
    for column, groups, ids in zip(profile.columns, profile.groups, keys.ids, strict=True):
        known, traits = column.known, column.known.traits
        kinds = np.where(
            traits["shape_share"] > FAMILY_SHARE, known.shapes, known.alphabets * (column.summary["shape_share"] > 0.1)
        )
        kinds[column.misspelt] = _MISSPELT
        kinds[traits["foreign"] > 0] = _FOREIGN
        kinds = np.where(traits["placeholder"] > 0, known.shapes + 1, kinds)
        kinds[traits["length"] == 0] = _BLANK
        kinds = kinds[ids]
        plain = (kinds != _BLANK) & (kinds != _MISSPELT)
        for each in groups[:2]:
            if each.purity > 0.6:
                kinds[contradicted(each, keys, column, True, plain)] = _CONTRADICTED
        tally = Tally.of(kinds)
        share = tally.counts / len(kinds)
        doubtful = (tally.keys > 0) & (tally.keys <= _CONTRADICTED)
        # A family that most rows belong to gets its labels without being sought.
        worth.append(np.sqrt(share) * (1 - share) ** 2 * np.where(doubtful, 1, 0.5))
        families.append(offset + tally.find(kinds))
        offset += len(share)
    return np.array(families), np.concatenate(worth)
