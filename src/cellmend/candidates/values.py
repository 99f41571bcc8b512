"""Candidates that follow from a value alone, worked out once for each distinct value of a chunk."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cellmend.candidates.chunk_values import ChunkValues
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
    column: ColumnProfile, described: ValueFeatures, values: Ints, truths: Ints, leave_one_out_count: Ints, apart: Ints
) -> Floats:
    """The log odds that each value, which `leave_one_out_count` other rows hold, is a mistyping of its candidate."""
    truth, value = (
        column.log_share(described, truths, described.counts[truths]),
        column.log_share(described, values, leave_one_out_count),
    )
    return np.asarray(
        truth - value + np.log(TYPO_RATE) + slip_log_probability(apart, described.traits["length"][truths])
    )


def propose(
    profile: Profile, channel: Channel, corrections: Mapping[str, str], chunk_values: ChunkValues, only_odd: bool
) -> ValueCandidates:
    """Run every generator on the values of a chunk. `only_odd` leaves out the ordinary ones that do not repeat."""
    texts, leave_one_out_count, column, described = (
        chunk_values.texts,
        chunk_values.leave_one_out_count,
        chunk_values.texts.column,
        chunk_values.texts.described,
    )
    ids = chunk_values.ids[described.traits["length"][chunk_values.ids] > 0]
    if only_odd:
        ids = ids[(described.counts[ids] > 1) | oddities(column, described, ids)]
    rare = ids[leave_one_out_count[ids] < rarity(column)]
    original = column.originals.take(rare, mode="clip")
    settled = (original != rare) & (original < len(column.known.texts))
    rare = rare[~(settled & (described.counts.take(original, mode="clip") >= ESTABLISHED))]
    odd = rare[oddities(column, described, rare)]
    query = Query(profile, chunk_values.position, channel, corrections, described, ids, rare, odd)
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

    # Undoing the table's own noise is one edit, however many characters it restores.
    apart = np.where(
        sources & (RESCALED | UNDONE), 1, distances(pick(described.texts, truths), pick(described.texts, values))
    )
    odds = typo_odds(column, described, values, truths, leave_one_out_count[values], apart)
    by_words = gains + np.log(TYPO_RATE) + slip_log_probability(apart, described.traits["length"][truths])
    odds = np.where((gains > 0) & (leave_one_out_count[values] == 0), np.maximum(odds, by_words), odds)
    new = described.counts[truths] == 0
    asked = (sources & (RESCALED | CORRECTED)) > 0
    useful = (truths != values) & (asked | (described.traits["length"][truths] > 0))
    fluency = described.traits["log_probability"]
    useful &= asked | ~new | (gains > 0) | (fluency[truths] > fluency[values] + LEAST_FLUENCY_GAIN)
    useful &= asked | (ranks(2 * values + new, np.where(useful, odds, -np.inf)) < np.where(new, KEPT_NEW, KEPT_KNOWN))
    kept = np.flatnonzero(useful)
    return ValueCandidates(values[kept], truths[kept], sources[kept], gains[kept], odds[kept])
