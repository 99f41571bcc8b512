"""A quick look at every cell of a column, for the few that are worth scoring."""

import re

import numpy as np
from numpy.typing import NDArray

from cellmend.candidates.context import Keys, contradicted, usually_blank, vouched
from cellmend.candidates.values import UNDONE, ValueCandidates, oddities
from cellmend.detect.knowledge import Knowledge
from cellmend.profile.column import Described
from cellmend.table import Bools, Floats, Ints, Table

# The grounds for suspecting a cell, as bits. Those after the last stand for the column's dependencies in turn.
Grounds = NDArray[np.uint16]
RARE_VALUE, COMMON_VALUE, BLANK_VALUE, LABEL, DISORDER, FIRST_DEPENDENCY = (1 << bit for bit in range(6))
COMMON_PEERS = 30
# Grounds are idle if they bring at least this many suspects of their own, and few of a column's errors, of which the
# sample must hold enough to tell.
IDLE_SUSPECTS, IDLE_SHARE, LEAST_ERRORS = 100, 0.04, 20

# Each bound trades errors never looked at against the time to score correct cells.
LEAST_TYPO_ODDS = -2.5
OUTNUMBERED = 8
MOST_BLANK = 0.65
MOST_COHESION = 0.85
LEAST_DISORDER = 0.35
LEAST_PURITY, LEAST_CLARITY = 0.5, 0.7
STRONGER = 0.15

# A result beyond what was measured or may be published, such as <0.5.
_BOUND = re.compile(r"[<>≤≥]=? ?[0-9][0-9.,]*")


def screen(
    knowledge: Knowledge,
    chunk: Table,
    keys: Keys,
    position: int,
    counted: bool,
    described: Described,
    values: Ints,
    ids: Ints,
    peers: Ints,
    proposed: ValueCandidates,
) -> Grounds:
    """Each cell's grounds, or 0. `values` holds the cells' ids, and `ids` the distinct ones."""
    profile, idle = knowledge.profile, knowledge.idle[position] if knowledge.idle else 0
    column = profile.columns[position]
    by_value = np.full(len(described.texts), RARE_VALUE, np.uint16)
    by_value[np.flatnonzero(peers >= COMMON_PEERS)] = COMMON_VALUE
    by_value[described.traits["length"] == 0] = BLANK_VALUE
    meant = profile.copied(position) if column.novelty > 0.5 and len(profile.columns) > 1 else []
    if column.numbers.share > 0.5:
        meant += [at for at in ids[np.isnan(described.numbers[ids])].tolist() if _BOUND.fullmatch(described.texts[at])]
    by_value[meant] = 0
    by_value *= _doubtful_values(knowledge, position, described, ids, peers, proposed) & (by_value & idle == 0)
    grounds = by_value[values] | _doubtful_rows(knowledge, keys, position, counted, idle) * ~_newcomers(
        knowledge, chunk, keys, position
    )
    if column.summary["blanks"] > MOST_BLANK:
        grounds[values == column.blank] = 0
    elif column.blank >= 0 and "" not in knowledge.lessons[position].corrections:
        for groups in profile.groups[position][:2]:
            grounds[(values == column.blank) & usually_blank(groups, keys)] = 0
    return grounds


def idle_grounds(grounds: Grounds, probability: Floats) -> int:
    """From a column's suspects in the sample: the grounds that cost much time and find next to nothing."""
    errors, idle = probability > 0.5, 0
    bits = [1 << bit for bit in range(16) if 1 << bit not in (RARE_VALUE, LABEL)]
    while errors.sum() >= LEAST_ERRORS:
        # Two noisy dependencies often suspect the same cells, so that silencing either alone would save nothing.
        trials = [idle | one | other for one in bits for other in bits if one <= other <= grounds.max()]
        spared = {trial: grounds & (0xFFFF ^ trial) == 0 for trial in trials}
        sizes = {
            (int(cells.sum()), -trial.bit_count()): trial
            for trial, cells in spared.items()
            if errors[cells].sum() <= IDLE_SHARE * errors.sum()
        }
        if not sizes or max(sizes)[0] < IDLE_SUSPECTS + (grounds & (0xFFFF ^ idle) == 0).sum():
            break
        idle = sizes[max(sizes)]
    return idle


def _doubtful_values(
    knowledge: Knowledge, position: int, described: Described, ids: Ints, peers: Ints, proposed: ValueCandidates
) -> Bools:
    """By id: the values that make a cell suspect whatever its row holds."""
    profile, column = knowledge.profile, knowledge.profile.columns[position]
    usual, peers = column.summary, peers[ids]
    in_vocabulary = np.minimum(ids, len(column.known.texts))
    share = peers / max(column.size, 1)
    absent = (described.traits["length"][ids] == 0) | (described.traits["placeholder"][ids] > 0)
    # Among other numbers, -1 or 999 is a number.
    absent &= ~(described.traits["tail"][ids] > 0.02) | (described.traits["gap"][ids] > 1)
    doubtful = np.zeros(len(described.texts), bool)
    doubtful[ids] = (
        (absent & (share < MOST_BLANK) & ~(profile.cohesion[position][in_vocabulary] > MOST_COHESION))
        | (oddities(column, described, ids) & (share < 0.3))
        | ((peers < 2) & (usual["novelty"] < np.where(np.isnan(described.numbers[ids]), 0.06, 0.005)))
        | ((peers > 3 * np.exp(usual["typical_count"]) - 6) & (peers > 0) & (usual["novelty"] > 0.5) & ~absent)
    )
    # The same slip can be made many times, which makes the value look established.
    outnumbered = described.counts[proposed.truths] > OUTNUMBERED * described.counts[proposed.values]
    outnumbered &= np.isnan(described.numbers[proposed.values]) & (described.counts[proposed.values] > 1)
    outnumbered &= (described.counts[proposed.values] < 10) | (described.counts[proposed.truths] > 0.1 * column.size)
    # Slips scatter, so a value that keeps to its own keys is no such slip.
    outnumbered &= ~(profile.cohesion[position].take(proposed.values, mode="clip") > MOST_COHESION)
    doubtful[proposed.values[(proposed.odds > LEAST_TYPO_ODDS) | outnumbered | (proposed.sources & UNDONE > 0)]] = True
    corrected = column.vocabulary.ids(knowledge.lessons[position].corrections)
    doubtful[corrected[corrected < len(column.known.texts)]] = True
    return doubtful


def _doubtful_rows(knowledge: Knowledge, keys: Keys, position: int, counted: bool, idle: int) -> Grounds:
    """The cells that their rows speak against, unless a clearly stronger dependency vouches for them."""
    profile, lessons, ids = knowledge.profile, knowledge.lessons[position], keys.ids[position]
    column, waiting = profile.columns[position], list(profile.groups[position])
    grounds, unvouched = np.zeros(len(ids), np.uint16), np.ones(len(ids), bool)

    def hear(above: float) -> None:
        while waiting and waiting[0].dependency.strength > above:
            unvouched[vouched(waiting.pop(0), keys, column)] = False

    for at, (groups, told) in enumerate(zip(profile.groups[position], lessons.told, strict=True)):
        if (groups.purity > LEAST_PURITY or groups.clarity > LEAST_CLARITY) and not idle & FIRST_DEPENDENCY << at:
            hear(groups.dependency.strength + STRONGER)
            grounds[contradicted(groups, keys, column, counted, unvouched)] |= FIRST_DEPENDENCY << at
            if lessons.corrections:
                truth = told[keys.of(groups)[1]]
                grounds[(truth >= 0) & (truth != ids)] |= LABEL
    if (disorderly := profile.disorder[position] > LEAST_DISORDER).any() and not idle & DISORDER:
        hear(STRONGER)
        grounds[disorderly[ids] & unvouched] |= DISORDER
    return grounds


def _newcomers(knowledge: Knowledge, chunk: Table, keys: Keys, position: int) -> Bools:
    """The rows of another table whose strongest key is new and recurs. Old groups say nothing about a new thing."""
    new, groups = np.zeros(len(chunk), bool), knowledge.profile.groups[position]
    for key in {column for each in groups[:2] for column in each.dependency.key} if knowledge.met else ():
        recurs = np.array([text in knowledge.met[key] for text in chunk.columns[key].distinct()], bool)
        new |= recurs[chunk.columns[key].codes] & (keys.ids[key] == knowledge.profile.census.radix(key) - 1)
    return new
