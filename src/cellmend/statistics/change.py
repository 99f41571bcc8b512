"""Whether a suggestion of the forests corrects a value that cannot be true, or replaces one that could be.

A confident forest is not enough to overwrite a cell. The value must be malformed, and the suggestion must have evidence
of its own: a key, or slips all through the column. The fainter the malformation, the more evidence it takes.
"""

from enum import IntEnum

import numpy as np

from cellmend.profile.column import ColumnProfile
from cellmend.profile.near import pick
from cellmend.profile.table import Profile
from cellmend.statistics.examine import Examined
from cellmend.statistics.malformation import Malformation, malformation
from cellmend.statistics.weighing import Evidence
from cellmend.table import Change, Floats

# Slips run through a column if this many of its values are malformed and likely wrong, and this share of its rare ones.
# Lower corrects the few typos of a careful table, and risks rare true names.
MANY_SLIPS, SLIP_SHARE = 8, 0.2
# Where they are this share of its rare values, the column is a closed list, and any rare twin in it is one more.
CLOSED_SHARE = 0.5
# Where this many columns have that many, they come from how the table was typed, and count in all of its columns.
MANY_COLUMNS = 3
LIKELY = 0.7
# Values examined in a column. More would change the share little.
EXAMINED = 40


class Slips(IntEnum):
    """How far slips run through a column."""

    FEW = 0
    MANY = 1
    MOST_RARE_VALUES = 2


def sort_of_change(found: Malformation, slips: Slips, keyed: bool, outnumbered: bool) -> Change:
    """`keyed` says that a firm key speaks for the suggestion, and `outnumbered` that far more rows hold it."""
    evident = {
        Malformation.PLAIN: keyed or slips >= Slips.MANY,
        Malformation.SLIGHT: slips >= Slips.MANY,
        Malformation.FAINT: (keyed and slips >= Slips.MANY) or (outnumbered and slips == Slips.MOST_RARE_VALUES),
    }
    return "correction" if evident.get(found) else "replacement"


def slips_by_column(profile: Profile, sample: Examined, probability: Floats) -> dict[int, Slips]:
    """For the columns that have more than a few. `probability` is by suspect."""
    counted = {
        each.suspects.position: _slips(profile.columns[each.suspects.position], each, chances)
        for each, chances in zip(sample.columns, sample.split(probability), strict=True)
    }
    shares = {at: share for at, (count, share) in counted.items() if count >= MANY_SLIPS}
    found = {at: Slips(1 + (share >= CLOSED_SHARE)) for at, share in shares.items() if share >= SLIP_SHARE}
    everywhere = found and len(shares) >= MANY_COLUMNS
    return dict.fromkeys(range(len(profile.columns)), Slips.MANY) | found if everywhere else found


def _slips(column: ColumnProfile, evidence: Evidence, probability: Floats) -> tuple[float, float]:
    """How many of the sample's values are malformed and likely wrong, and their share of those that are as rare."""
    suspects = evidence.suspects
    likely = np.flatnonzero((probability > LIKELY) & (evidence.best >= 0))
    values, first = np.unique(suspects.values[likely], return_index=True)
    if len(values) < MANY_SLIPS:
        return 0, 0
    some, texts = likely[first[:: 1 + len(first) // EXAMINED]], suspects.described.texts
    pairs = zip(pick(texts, suspects.values[some]), pick(texts, evidence.truths[evidence.best[some]]), strict=True)
    malformed = np.array([malformation(*pair, column) >= Malformation.SLIGHT for pair in pairs])
    if not malformed.any():
        return 0, 0
    count = len(values) * float(malformed.mean())
    sampled = np.unique(suspects.context.keys.ids[suspects.position]).clip(max=len(column.known.texts) - 1)
    # A rare number is no rival to a slip, as it is never taken for one.
    rare = column.known.counts[sampled] <= np.quantile(
        suspects.described.counts[suspects.values[some[malformed]]], 0.75
    )
    return count, count / max((rare & np.isnan(column.known.numbers[sampled])).sum(), 1)
