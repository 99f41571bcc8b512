"""Replacing a whole value causes most harm, so it needs evidence of its own. Without that, a suggestion is a guess."""

import numpy as np

from cellmend.detect.evidence.weighing import BLANK, FROM_CORRECTION
from cellmend.detect.prior.plain import is_slip
from cellmend.noise.channel import MARK_SHARE
from cellmend.profile.lexicon import foreign
from cellmend.profile.traits import Features
from cellmend.profile.words import words_of
from cellmend.table import Bools, Floats

# The key must close this much of the gap between the suggestion's share of the column and certainty, in a dependency
# this strong. A blank has no text to check the suggestion against, so filling one asks more.
LEAST_GAIN = 0.75
LEAST_STRENGTH, LEAST_STRENGTH_FOR_BLANK = 0.3, 0.45
# On tables that it never saw, the prior is too sure of whole replacements. This power of its confidence fits them.
DISCOUNT = 1.8
# It is not too sure where about three firm dependencies agree.
UNANIMOUS = 2.5
# Fewer votes than this are one key's word. With less opposition than this, no other cell speaks against a value.
ONE_KEY, OPPOSED = 1.3, 0.3
# A value is as ordinary as its suggestion if this many rows hold it for each that holds the suggestion.
AS_ORDINARY = 0.2
# A value whose shape this share of its column has looks valid.
VALID_SHAPE = 0.02
# A column is full of typos if it has more than this many, and its rate and the table's add up to more than this.
FEW_TYPOS, RIFE = 5, 0.02
# So is one with this many at any rate.
MANY_TYPOS = 60
# A suggestion this similar to its value respells it.
SIMILAR = 0.6
# A column has one true value if that and the errors make up this share of it.
CONSTANT = 0.92
# A slip recurs in at most this part of the rows that hold its truth.
RECURRING = 0.02
# A column is a closed list of values if at most this share of its cells hold one of their own.
CLOSED = 0.05
# With no group behind it, a suggestion for a blank must fill this share of the column.
LIKELY_FILL = 0.3


def near(f: Features) -> Bools:
    """Which suggestions respell their value. `f` holds the features of each cell's chosen candidate."""
    alike = (f["distance"] <= 1) | (f["similarity"] > SIMILAR) | (f["reordered"] > 0)
    return np.asarray(alike & (f["sort"] != BLANK))


def temper(f: Features, confidence: Floats, values: list[str], truths: list[str]) -> tuple[Floats, Bools]:
    """The confidence of each suggestion, and whether it is a guess."""
    absent, respelt = f["sort"] == BLANK, _respelt(f)
    valid = (f["peers"] > 0) | (f["shape_share"] > VALID_SHAPE) | (f["listed"] == 1)
    constant = f["truth_share"] + f["column_rate"] > CONSTANT
    mistyped = near(f) & constant & (f["peers"] < RECURRING * f["truth_count"])
    replaced = ~respelt & (absent | valid) & ~mistyped
    corrected = (f["value_corrected"] > 1) & (f[FROM_CORRECTION] > 0) & (~absent | constant)
    unproven = ~_witnessed(f) & ~corrected

    guess = (replaced & unproven) | _twins(f, respelt & unproven & (confidence > 0.5), values, truths)
    guess |= (replaced & ~corrected & _standoff(f)) | _worsened(f) | _restyled(f, values, truths)
    # What a placeholder happens to be spelt like says nothing of the missing value.
    baseless = absent & ~(f["together"] > 0) & (f["truth_share"] < LIKELY_FILL)
    discounted = np.where(replaced & (f["votes_for"] < UNANIMOUS), confidence**DISCOUNT, confidence)
    return discounted * ~baseless, guess


def _respelt(f: Features) -> Bools:
    """The suggestions whose nearness is evidence. One valid number or word is always near another."""
    number = ~np.isnan(f["spread"]) & (f["shape_share"] > VALID_SHAPE) & (f["column_numbers"] > 0.1)
    reworded = (f["listed"] == 1) & (f["distance"] > 2) & (f["uniform"] == 0)
    return np.asarray(near(f) & ~number & ~reworded)


def _witnessed(f: Features) -> Bools:
    """The suggestions that a key nearly settles."""
    absent = f["sort"] == BLANK
    rest = np.maximum(f["others"] - f["witness_own"] * ~absent, 1)
    gain = (f["together"] / rest - f["truth_share"]) / (1.001 - f["truth_share"])
    strong = f["witness_strength"] >= np.where(absent, LEAST_STRENGTH_FOR_BLANK, LEAST_STRENGTH)
    # Typos of the suggestion are among the rest of the group, and do not count against it.
    return np.asarray(strong & (gain >= LEAST_GAIN - np.minimum(f["column_misspelt"], 0.2)))


def _standoff(f: Features) -> Bools:
    """An ordinary value against one key, with no third cell to take a side. The key may be what is wrong."""
    ordinary = (f["sort"] != BLANK) & (f["shape_share"] > VALID_SHAPE) & (f["peers"] >= AS_ORDINARY * f["truth_count"])
    return np.asarray(ordinary & (f["votes_for"] < ONE_KEY) & (f["own_opposed"] < OPPOSED))


def _worsened(f: Features) -> Bools:
    """The majority can be wrong: known words in a usual shape do not give way to a stranger one."""
    stranger = f["truth_shape_share"] < 0.5 * f["shape_share"]
    return np.asarray(near(f) & (f["listed"] == 1) & stranger & (f["truth_lead"] < 10))


def _restyled(f: Features, values: list[str], truths: list[str]) -> Bools:
    """The same number in another spelling is a minority's format, which waits for a label. A sign has meaning."""
    zero_padded = np.array([text[:1] == "0" and text.isdigit() for text in truths], bool)
    unsigned = np.array([value == f"-{truth}" for value, truth in zip(values, truths, strict=True)], bool)
    return np.asarray(((f["number_ratio"] == 0) & ~zero_padded) | unsigned)


def _twins(f: Features, unproven: Bools, values: list[str], truths: list[str]) -> Bools:
    """The respellings, with no key behind them, of what may be a valid twin: Uncleared, Avocate, C#, mW.

    In a column that is full of typos they are typos. Elsewhere only a slip inside a word that no lexicon has is one.
    """
    typos = f["sort_rate"] * np.exp(f["column_rows"])
    rife = ((typos > FEW_TYPOS) & (f["sort_rate"] + f["table_sure"] > RIFE)) | (typos > MANY_TYPOS)
    unproven = unproven & ~rife & ~(f["marked"] > MARK_SHARE)
    slip = unproven & is_slip(f) & (f["column_novelty"] <= CLOSED) & (f["peers"] <= RECURRING * f["truth_count"])
    words = {at: words_of(values[at]) for at in np.flatnonzero(slip).tolist()}
    listed = foreign(word for each in words.values() for word in each)
    slip[list(words)] = [truths[at].isascii() and not listed.issuperset(each) for at, each in words.items()]
    return np.asarray(unproven & ~slip)
