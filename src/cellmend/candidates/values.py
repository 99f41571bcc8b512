"""Candidates that follow from a value alone, worked out once for each distinct value of a chunk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cellmend.candidates.patterns import local_edits, rescaled_numbers, undone_noise
from cellmend.candidates.query import Generator, Query
from cellmend.candidates.spelling import corrected_values, distant_values, near_values
from cellmend.candidates.words import mended_words
from cellmend.noise.channel import Channel
from cellmend.profile.column import TYPO_RATE, ColumnProfile, Described
from cellmend.profile.near import distances, pick, slip_log_probability
from cellmend.profile.table import Profile
from cellmend.profile.tally import ranks, run_starts
from cellmend.table import Bools, Floats, Ints

# A generator's place here is its bit in `sources`, which the prior reads: add at the end, then train again.
GENERATORS: tuple[Generator, ...] = (
    near_values,
    distant_values,
    mended_words,
    local_edits,
    rescaled_numbers,
    undone_noise,
    corrected_values,
)
RESCALED, UNDONE, CORRECTED = (
    1 << GENERATORS.index(each) for each in (rescaled_numbers, undone_noise, corrected_values)
)

# Candidates kept for each value, from the column and from outside it.
KEPT_KNOWN, KEPT_NEW = 3, 2
# A value is rare if at most this share of the rows holds it, or this many.
RARE_SHARE, RARE_COUNT = 0.02, 3
# One slip from a value that this many rows hold, a value needs no other candidates by spelling.
ESTABLISHED = 3_000
# How much likelier, as a log, the edit that leaves a table's own mark is than any other.
MARK_ODDS = 3.0


class Texts:
    """A column's vocabulary, which grows by the texts met while one chunk is judged."""

    def __init__(self, column: ColumnProfile) -> None:
        self.column, self.described = column, column.known
        self._added: dict[str, int] = {}

    def ids(self, texts: Sequence[str]) -> Ints:
        known, added, size = self.column.vocabulary.index, self._added, len(self.described.texts)
        new = [text for text in dict.fromkeys(texts) if text not in known and text not in added]
        if new:
            added.update(zip(new, range(size, size + len(new)), strict=True))
            self.described += self.column.describe(new)
        return np.array([known[text] if text in known else added[text] for text in texts], np.int64)


@dataclass(frozen=True, eq=False)
class ValueCandidates:
    """Pairs of a value's id and a candidate's, ordered by value. `odds` is the log odds that the value is its typo."""

    values: Ints
    truths: Ints
    sources: Ints
    gains: Floats
    odds: Floats


def oddities(column: ColumnProfile, described: Described, ids: Ints) -> Bools:
    """Which values are unlike their column in shape, characters or size."""
    usual = column.summary

    def trait(name: str) -> Floats:
        return described.traits[name][ids]

    misshapen = (trait("shape_share") < 0.15 * usual["shape_share"]) & (usual["shape_share"] > 0.3)
    misshapen |= trait("alphabet_share") < 0.02 * usual["alphabet_share"]
    misshapen |= (trait("magnitude_share") < 0.03) & (np.abs(trait("log_spread")) > 3)
    # Judged without itself, any common value of a column with few values has characters that nothing else has.
    strange = (trait("rarest_character") < 1.5) | (trait("magnitude_share") < 0.002)
    strange |= (trait("layout_share") < 0.05 * usual["layout_share"]) & (usual["layout_share"] > 0.3)
    unexpected = (trait("worst_character") < usual["worst_character"] - 5) | (
        (trait("unseen_trigrams") > 0) & (usual["unseen"] < 0.15)
    )
    strange |= unexpected & np.isnan(described.numbers[ids])
    rare = described.counts[ids] <= max(RARE_COUNT, RARE_SHARE * column.size)
    return (trait("length") > 0) & (misshapen | (strange & rare))


def typo_odds(
    column: ColumnProfile, described: Described, values: Ints, truths: Ints, peers: Ints, apart: Ints
) -> Floats:
    """The log odds that each value, which `peers` other rows hold, is a mistyping of its candidate."""
    truth, value = (
        column.log_share(described, truths, described.counts[truths]),
        column.log_share(described, values, peers),
    )
    return np.asarray(
        truth - value + np.log(TYPO_RATE) + slip_log_probability(apart, described.traits["length"][truths])
    )


def propose(
    profile: Profile,
    position: int,
    channel: Channel,
    corrections: Mapping[str, str],
    texts: Texts,
    ids: Ints,
    peers: Ints,
) -> ValueCandidates:
    """Run every generator on the values `ids`. `peers` gives, for any id so far, the other rows that hold it."""
    column, described = texts.column, texts.described
    ids = ids[described.traits["length"][ids] > 0]
    rare = ids[peers[ids] < max(RARE_COUNT, RARE_SHARE * column.size)]
    settled = column.misspelt[column.known.counts[column.originals[column.misspelt]] >= ESTABLISHED]
    rare = rare[~np.isin(rare, settled)]
    query = Query(
        profile, position, channel, corrections, described, ids, rare, rare[oddities(column, described, rare)]
    )

    found = [generator(query) for generator in GENERATORS]
    values = np.concatenate([each.values for each in found])
    truths, described = texts.ids([text for each in found for text in each.texts]), texts.described
    sources = np.repeat(1 << np.arange(len(found)), [len(each.values) for each in found])
    order = np.argsort(values * len(described.texts) + truths)
    starts = run_starts((values * len(described.texts) + truths)[order])
    values, truths = values[order[starts]], truths[order[starts]]
    sources = np.bitwise_or.reduceat(sources[order], starts)
    gains = np.maximum.reduceat(np.concatenate([each.gains for each in found])[order], starts)

    apart = np.where(sources & RESCALED, 1, distances(pick(described.texts, truths), pick(described.texts, values)))
    odds = typo_odds(column, described, values, truths, peers[values], apart)
    by_words = gains + np.log(TYPO_RATE) + slip_log_probability(apart, described.traits["length"][truths])
    odds = np.where((gains > 0) & (peers[values] == 0), np.maximum(odds, by_words), odds)
    if channel.marked:
        # Undoing the table's own mark is one likely edit, however many characters it restores.
        undone = typo_odds(column, described, values, truths, peers[values], np.minimum(apart, 1)) + MARK_ODDS
        odds = np.where(sources & UNDONE, np.maximum(odds, undone), odds)
    new = described.counts[truths] == 0
    asked = (sources & (RESCALED | CORRECTED)) > 0
    useful = (truths != values) & (asked | (described.traits["length"][truths] > 0))
    useful &= (
        asked
        | ~new
        | (gains > 0)
        | (described.traits["log_probability"][truths] > described.traits["log_probability"][values] + 2)
    )
    useful &= asked | (ranks(2 * values + new, np.where(useful, odds, -np.inf)) < np.where(new, KEPT_NEW, KEPT_KNOWN))
    kept = np.flatnonzero(useful)
    return ValueCandidates(values[kept], truths[kept], sources[kept], gains[kept], odds[kept])
