"""Whether a suggestion of the forests corrects a value that cannot be true, or replaces one that could be.

A confident forest is not enough to overwrite a cell. The value must be malformed, and the suggestion must have evidence
of its own: a key, or slips all through the column. The fainter the malformation, the more evidence it takes.
"""

from enum import IntEnum

import numpy as np

from cellmend.profile.column import ColumnProfile
from cellmend.profile.near import pick
from cellmend.profile.table import Profile
from cellmend.profile.traits import Features
from cellmend.statistics.examine import Examined
from cellmend.statistics.malformation import SHORTEST_WORD, Malformation, malformation
from cellmend.statistics.reasons import Doubt
from cellmend.statistics.weighing import BLANK, Evidence
from cellmend.table import Bools, Floats

# Slips run through a column if this many of its values are malformed and likely wrong, and this share of its rare ones.
# Lower corrects the few typos of a careful table, and risks rare true names.
MANY_SLIPS, SLIP_SHARE = 8, 0.2
# Where they are this share of its rare values, the column is a closed list, and any rare twin in it is one more.
CLOSED_SHARE = 0.5
# Where this many columns have about that many, they come from how the table was typed, and count in all of its columns.
MANY_COLUMNS = 3
LIKELY = 0.7
# A key is firm if its dependency is this clear, and this share and number of its other rows hold the suggestion.
FIRM_CLARITY, FIRM_SHARE, FIRM_ROWS = 0.9, 0.6, 3
# A faint malformation with no key against it must be this many times rarer than its suggestion.
OUTNUMBERED = 5
# Values examined in a column. More would change the share little.
EXAMINED = 40


class SlipLevel(IntEnum):
    """How far slips run through a column."""

    FEW = 0
    MANY = 1
    MOST_RARE_VALUES = 2


def may_be_corrected(f: Features) -> Bools:
    """By the features of some suspects' chosen candidates: those whose value is worth reading for a malformation.

    A blank or an amount could always be true. So could a value that another cell of its row spells out.
    """
    # A code is as long as the others of its column, and an amount is not.
    coded = (f["column_numbers"] < 0.5) | (f["truth_layout_share"] > f["layout_share"] + 0.5)
    quantity = ~np.isnan(f["spread"]) & ~coded
    return np.asarray((f["error_type"] != BLANK) & ~quantity & ~(f["substring_gain"] < 0))


def has_firm_key(f: Features) -> Bools:
    firm = (f["best_dependency_clarity"] >= FIRM_CLARITY) & (f["best_dependency_share"] >= FIRM_SHARE)
    return np.asarray(firm & (f["together"] >= FIRM_ROWS) & (f["votes_against"] == 0))


def is_correction(doubt: Doubt, column: ColumnProfile, slips: int, keyed: bool) -> bool:
    """`slips` says how far they run through the column, and `keyed` that a firm key speaks for the suggestion."""
    value, truth = doubt.value, doubt.truth or ""
    # A commoner spelling never gives way to a rarer one, and no two trade places.
    if not (keyed or slips) or 0 < doubt.truth_rows < doubt.rows:
        return False
    found = malformation(value, truth, column)
    if doubt.truth_rows == doubt.rows and malformation(truth, value, column) >= found:
        return False
    if found == Malformation.FAINT:
        outnumbered = doubt.truth_rows >= OUTNUMBERED * doubt.rows and len(truth) >= SHORTEST_WORD
        return slips >= SlipLevel.MANY if keyed else outnumbered and slips == SlipLevel.MOST_RARE_VALUES
    return found == Malformation.PLAIN or (found == Malformation.SLIGHT and slips >= SlipLevel.MANY)


def correction_grade(confidence: float) -> str:
    """The name under which corrections are measured: the forests' confidence in steps of 0.05, and finer near 1."""
    return f"correction/{min(int(confidence * 20) / 20, 0.95) if confidence < 0.99 else 0.99:.2f}"


def slips_by_column(profile: Profile, sample: Examined, probability: Floats) -> dict[int, SlipLevel]:
    """For the columns that have more than a few. `probability` is by suspect."""
    counted = {
        each.suspects.position: _slips(profile.columns[each.suspects.position], each, chances)
        for each, chances in zip(sample.columns, sample.split(probability), strict=True)
    }
    found = {
        at: SlipLevel(1 + (share >= CLOSED_SHARE))
        for at, (count, share) in counted.items()
        if count >= MANY_SLIPS and share >= SLIP_SHARE
    }
    counts = [count for count, _ in counted.values() if count >= MANY_SLIPS / 2]
    everywhere = len(counts) >= MANY_COLUMNS and sum(counts) >= MANY_COLUMNS * MANY_SLIPS
    everywhere &= bool(found) or 2 * len(counts) > len(profile.columns)
    return dict.fromkeys(range(len(profile.columns)), SlipLevel.MANY) | found if everywhere else found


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
