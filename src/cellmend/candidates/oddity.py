"""Values that are unlike their column. Only these get the costlier candidates, and each is a suspect."""

import numpy as np

from cellmend.profile.column import ColumnProfile
from cellmend.profile.traits import ValueFeatures
from cellmend.table import Bools, Floats, Ints

# Each bound trades errors never looked at against the time to score correct cells.
# A value is rare if at most this share of the rows holds it, or this many.
RARE_SHARE, RARE_COUNT = 0.02, 3
# A form is odd if it has this part of the share that is usual for a cell's form, in a column that has a usual one.
ODD_SHAPE, ODD_ALPHABET, ODD_LAYOUT, USUAL_FORM = 0.15, 0.02, 0.05, 0.3
# A number is odd if this share of the column is of its size and it lies this many quartile ranges out, as a log.
ODD_MAGNITUDE, ODD_SPREAD, LONE_MAGNITUDE = 0.03, 3, 0.002
# A character is odd if it has less weight elsewhere, or is this much less likely, as a log, than the usual worst.
LONE_CHARACTER, UNEXPECTED = 1.5, 5
# An unseen trigram is odd in a column where fewer cells than this have one.
FEW_UNSEEN = 0.15


def rarity(column: ColumnProfile) -> float:
    """The count of rows that parts a rare value from a common one."""
    return max(RARE_COUNT, RARE_SHARE * column.size)


def oddities(column: ColumnProfile, described: ValueFeatures, ids: Ints) -> Bools:
    """Which values are unlike their column in shape, characters or size."""
    usual = column.summary

    def trait(name: str) -> Floats:
        return described.traits[name][ids]

    misshapen = (trait("shape_share") < ODD_SHAPE * usual["shape_share"]) & (usual["shape_share"] > USUAL_FORM)
    misshapen |= trait("alphabet_share") < ODD_ALPHABET * usual["alphabet_share"]
    misshapen |= (trait("magnitude_share") < ODD_MAGNITUDE) & (np.abs(trait("log_spread")) > ODD_SPREAD)
    # Judged without itself, any common value of a column with few values has characters that nothing else has.
    strange = (trait("rarest_character") < LONE_CHARACTER) | (trait("magnitude_share") < LONE_MAGNITUDE)
    strange |= (trait("layout_share") < ODD_LAYOUT * usual["layout_share"]) & (usual["layout_share"] > USUAL_FORM)
    unexpected = trait("worst_character") < usual["worst_character"] - UNEXPECTED
    unexpected |= (trait("unseen_trigrams") > 0) & (usual["unseen"] < FEW_UNSEEN)
    strange |= unexpected & np.isnan(described.numbers[ids])
    return (trait("length") > 0) & (misshapen | (strange & (described.counts[ids] <= rarity(column))))
