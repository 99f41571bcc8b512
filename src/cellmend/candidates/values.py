"""Candidates that follow from a value alone, worked out once for each distinct value of a chunk."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cellmend.candidates.held import ChunkValues
from cellmend.candidates.oddity import oddities, rarity
from cellmend.candidates.patterns import local_edits, rescaled_numbers, undone_noise
from cellmend.candidates.query import Generator, Query
from cellmend.candidates.spelling import corrected_values, distant_values, near_values
from cellmend.candidates.words import mended_words
from cellmend.noise.channel import Channel
from cellmend.profile.column import TYPO_RATE, ColumnProfile
from cellmend.profile.near import distances, pick, slip_log_probability
from cellmend.profile.table import Profile
from cellmend.profile.tally import ranks, run_starts
from cellmend.profile.traits import ValueFeatures
from cellmend.table import Floats, Ints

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
# One slip from a value that this many rows hold, a value needs no other candidates by spelling.
ESTABLISHED = 3_000
# How much likelier, as a log, the edit that leaves a table's own mark is than any other.
MARK_ODDS = 3.0
# A candidate that the column does not hold must read this much more like it, as a log, than the value does.
LEAST_FLUENCY_GAIN = 2


@dataclass(frozen=True, eq=False)
class ValueCandidates:
    """Pairs of a value's id and a candidate's, ordered by value. `odds` is the log odds that the value is its typo."""

    values: Ints
    truths: Ints
    sources: Ints
    gains: Floats
    odds: Floats


def typo_odds(
    column: ColumnProfile, described: ValueFeatures, values: Ints, truths: Ints, peers: Ints, apart: Ints
) -> Floats:
    """The log odds that each value, which `peers` other rows hold, is a mistyping of its candidate."""
    truth, value = (
        column.log_share(described, truths, described.counts[truths]),
        column.log_share(described, values, peers),
    )
    return np.asarray(
        truth - value + np.log(TYPO_RATE) + slip_log_probability(apart, described.traits["length"][truths])
    )


def propose(profile: Profile, channel: Channel, corrections: Mapping[str, str], held: ChunkValues) -> ValueCandidates:
    """Run every generator on the values held."""
    texts, peers, column, described = held.texts, held.peers, held.texts.column, held.texts.described
    ids = held.ids[described.traits["length"][held.ids] > 0]
    rare = ids[peers[ids] < rarity(column)]
    original = column.originals.take(rare, mode="clip")
    settled = (original != rare) & (original < len(column.known.texts))
    rare = rare[~(settled & (described.counts.take(original, mode="clip") >= ESTABLISHED))]
    odd = rare[oddities(column, described, rare)]
    query = Query(profile, held.position, channel, corrections, described, ids, rare, odd)
    found = [generator(query) for generator in GENERATORS]

    values = np.concatenate([each.values for each in found])
    if not len(values):
        return ValueCandidates(values, values, values, np.zeros(0), np.zeros(0))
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
    fluency = described.traits["log_probability"]
    useful &= asked | ~new | (gains > 0) | (fluency[truths] > fluency[values] + LEAST_FLUENCY_GAIN)
    useful &= asked | (ranks(2 * values + new, np.where(useful, odds, -np.inf)) < np.where(new, KEPT_NEW, KEPT_KNOWN))
    kept = np.flatnonzero(useful)
    return ValueCandidates(values[kept], truths[kept], sources[kept], gains[kept], odds[kept])
