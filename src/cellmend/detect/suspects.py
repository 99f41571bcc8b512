"""Screen a column of a chunk for cells worth a closer look, and gather their candidates."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cellmend.candidates.context import Context, Keys, contradicted, usually_blank, vouched
from cellmend.candidates.neighbours import displaced, homes
from cellmend.candidates.values import GENERATORS, UNDONE, Texts, ValueCandidates, oddities, propose
from cellmend.detect.lessons import Lessons
from cellmend.noise.channel import Channel
from cellmend.profile.column import Described
from cellmend.profile.echoes import Echo
from cellmend.profile.table import Profile
from cellmend.profile.tally import run_starts, spans
from cellmend.table import Bools, Floats, Ints, Table

# Further bits of a candidate's `sources`, after the generators'.
FROM_GROUP, FROM_MODE, FROM_ROW = (1 << len(GENERATORS) + bit for bit in range(3))

# The screen. Each bound trades errors never looked at against the time to score correct cells.
LEAST_TYPO_ODDS = -2.5
OUTNUMBERED = 8
MOST_BLANK = 0.65
MOST_COHESION = 0.85
LEAST_DISORDER = 0.35
LEAST_PURITY, LEAST_CLARITY = 0.5, 0.7
STRONGER = 0.15
# A value in this share of the filled cells is a candidate for every suspect.
COMMON_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Knowledge:
    """What a column is judged by. For a table that was not counted, `met` holds its own counts of each column."""

    profile: Profile
    channel: Channel
    lessons: tuple[Lessons, ...]
    met: tuple[Mapping[str, int], ...] = ()


@dataclass(frozen=True, eq=False)
class Suspects:
    """Suspect cells of one column, as positions in the chunk and ids into `described`, and their candidates.

    The last five arrays have an item for each candidate, ordered by `cells`, which indexes the suspects.
    """

    position: int
    counted: bool
    described: Described
    rows: Ints
    values: Ints
    peers: Ints
    elsewhere: Ints
    home: Ints
    echoes: list[tuple[Echo, list[str]]]
    context: Context
    cells: Ints
    truths: Ints
    sources: Ints
    gains: Floats
    typo_odds: Floats


def find_suspects(
    knowledge: Knowledge, chunk: Table, keys: Keys, position: int, counted: bool, flagged: Bools | None = None
) -> Suspects | None:
    """`flagged` names the suspects in place of the screen."""
    profile, lessons = knowledge.profile, knowledge.lessons[position]
    column, texts = profile.columns[position], Texts(profile.columns[position])
    held = chunk.columns[position].distinct()
    held_ids = texts.ids(held)
    peers = np.maximum(texts.described.counts - counted, 0)
    if not counted:
        # A slip that the counted table also held is not vouched for by that row.
        peers[column.misspelt] -= 1
    if knowledge.met and not counted:
        met = knowledge.met[position]
        peers[held_ids] += np.array([met.get(text, 1) - 1 for text in held], np.int64)
    ids = np.flatnonzero(np.bincount(held_ids))
    proposed = propose(profile, position, knowledge.channel, lessons.corrections, texts, ids, peers)

    values = held_ids[chunk.columns[position].codes]
    suspect = _doubtful_values(knowledge, position, texts.described, ids, peers, proposed)[values]
    if flagged is None:
        suspect |= _doubtful_rows(knowledge, keys, position, counted) & ~_newcomers(knowledge, chunk, keys, position)
    if column.summary["blanks"] > MOST_BLANK:
        suspect &= values != column.blank
    elif column.blank >= 0 and "" not in lessons.corrections:
        for groups in profile.groups[position][:2]:
            suspect &= (values != column.blank) | ~usually_blank(groups, keys)
    rows = np.flatnonzero(suspect if flagged is None else flagged)
    if not len(rows):
        return None

    values = values[rows]
    distinct, inverse = np.unique(values, return_inverse=True)
    elsewhere, home = (each[inverse] for each in homes(profile, position, texts.described, distinct))
    blank = texts.described.traits["length"][values] == 0
    context = Context.of(profile.groups[position], keys, rows, blank, counted)
    moved, moved_texts = displaced(chunk, position, rows, home)
    everyone = np.arange(len(rows))
    echoes = [(echo, chunk.columns[echo.other].read(rows)) for echo in profile.echoes[position]]
    common = np.flatnonzero(column.known.counts[:3] > COMMON_SHARE * column.filled)
    by_row = [
        *((everyone, leaders, FROM_GROUP) for leaders in context.leaders()),
        *((everyone, told[at], FROM_GROUP) for told, at in zip(lessons.told, context.positions, strict=True)),
        *((everyone, np.full(len(rows), value), FROM_MODE) for value in common if value != column.blank),
        (moved, texts.ids(moved_texts), FROM_ROW),
        *((everyone, texts.ids(twins), FROM_ROW) for echo, twins in echoes if echo.equal),
    ]
    candidates = _merge(values, proposed, by_row, len(texts.described.texts))
    return Suspects(
        position, counted, texts.described, rows, values, peers[values], elsewhere, home, echoes, context, *candidates
    )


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


def _doubtful_rows(knowledge: Knowledge, keys: Keys, position: int, counted: bool) -> Bools:
    """The cells that their rows speak against, unless a clearly stronger dependency vouches for them."""
    profile, lessons, ids = knowledge.profile, knowledge.lessons[position], keys.ids[position]
    column, waiting = profile.columns[position], list(profile.groups[position])
    doubtful, unvouched = np.zeros(len(ids), bool), np.ones(len(ids), bool)

    def hear(above: float) -> None:
        while waiting and waiting[0].dependency.strength > above:
            unvouched[vouched(waiting.pop(0), keys, column)] = False

    for groups, told in zip(profile.groups[position], lessons.told, strict=True):
        if groups.purity > LEAST_PURITY or groups.clarity > LEAST_CLARITY:
            hear(groups.dependency.strength + STRONGER)
            doubtful[contradicted(groups, keys, column, counted, unvouched)] = True
            if lessons.corrections:
                truth = told[keys.of(groups)[1]]
                doubtful |= (truth >= 0) & (truth != ids)
    if (disorderly := profile.disorder[position] > LEAST_DISORDER).any():
        hear(STRONGER)
        doubtful |= disorderly[ids] & unvouched
    return doubtful


def _newcomers(knowledge: Knowledge, chunk: Table, keys: Keys, position: int) -> Bools:
    """The rows of another table whose strongest key is new and recurs. Old groups say nothing about a new thing."""
    new, groups = np.zeros(len(chunk), bool), knowledge.profile.groups[position]
    for key in {column for each in groups[:2] for column in each.dependency.key} if knowledge.met else ():
        recurs = np.array([text in knowledge.met[key] for text in chunk.columns[key].distinct()], bool)
        new |= recurs[chunk.columns[key].codes] & (keys.ids[key] == knowledge.profile.census.radix(key) - 1)
    return new


def _merge(
    values: Ints, proposed: ValueCandidates, by_row: list[tuple[Ints, Ints, int]], radix: int
) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    """One candidate for each distinct cell and truth: cells, truths, sources, gains and typo odds."""
    first = np.searchsorted(proposed.values, values)
    lengths = np.searchsorted(proposed.values, values, "right") - first
    at = spans(first, lengths)
    cells = np.concatenate([np.repeat(np.arange(len(values)), lengths), *(cells for cells, _, _ in by_row)])
    truths = np.concatenate([proposed.truths[at], *(truths for _, truths, _ in by_row)])
    sources = np.concatenate([proposed.sources[at], *(np.full(len(cells), bit) for cells, _, bit in by_row)])
    order = np.flatnonzero((truths >= 0) & (truths != values[cells]))
    codes = cells[order] * radix + truths[order]
    by_code = np.argsort(codes, kind="stable")
    order, starts = order[by_code], run_starts(codes[by_code])
    # The stable sort puts a value's own candidates, which alone have a gain and odds, before their duplicates.
    own = np.append(at, -1)[np.minimum(order[starts], len(at))]
    return (
        cells[order[starts]],
        truths[order[starts]],
        np.bitwise_or.reduceat(sources[order], starts),
        np.append(proposed.gains, 0)[own],
        np.append(proposed.odds, -np.inf)[own],
    )
