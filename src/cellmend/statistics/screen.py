"""A quick look at every cell of a column, for the few that are worth scoring."""

import re
from itertools import compress

import numpy as np

from cellmend.candidates.chunk_values import ChunkValues
from cellmend.candidates.context import Keys, challenged, contradicted, usually_blank, vouched
from cellmend.candidates.oddity import oddities
from cellmend.candidates.values import UNDONE, ValueCandidates
from cellmend.statistics.screen_flags import (
    BLANK_VALUE,
    COMMON_VALUE,
    DISORDER,
    FIRST_DEPENDENCY,
    LABEL,
    RARE_VALUE,
    ScreenFlags,
)
from cellmend.statistics.state import FittedState
from cellmend.table import Bools, Ints, Table

# Each bound trades errors never looked at against the time to score correct cells.
COMMON_ROWS = 30
# A blank or an odd value that fills more of its column than this is how the column is.
MOST_BLANK, MOST_ODD = 0.65, 0.3
# Among other numbers, -1 or 999 is a number. A placeholder lies in a tail of this size, or across a gap this wide.
PLACEHOLDER_TAIL, PLACEHOLDER_GAP = 0.02, 1
# A lone text, or a lone number, is suspect where a smaller share of the cells are alone.
FEW_LONE_TEXTS, FEW_LONE_NUMBERS = 0.06, 0.005
# Where more cells than this are alone, it is a repeat that is suspect.
MOSTLY_LONE = 0.5
LEAST_TYPO_ODDS = -2.5
# A value that repeats may still be a slip for one this many times commoner, if it is in fewer rows than this or the
# other fills this share of the column.
OUTNUMBERED, REPEATED_SLIP, DOMINANT = 8, 10, 0.1
# Errors scatter, so a value that keeps more closely to its own keys is none.
MOST_COHESION = 0.85
LEAST_DISORDER = 0.35
# A dependency speaks against a cell if it is this pure or this clear, and is overruled by one this much stronger.
LEAST_PURITY, LEAST_CLARITY, STRONGER = 0.5, 0.7, 0.15
# The strongest dependencies, which alone can show that a blank is meant or a row is about a new thing.
MAIN_DEPENDENCIES = 2

# A result beyond what was measured or may be published, such as <0.5.
_BOUND = re.compile(r"[<>≤≥]=? ?[0-9][0-9.,]*")


def screen(
    state: FittedState, chunk: Table, keys: Keys, chunk_values: ChunkValues, proposed: ValueCandidates
) -> ScreenFlags:
    """Each cell's flags, or 0."""
    position, column = chunk_values.position, chunk_values.texts.column
    idle = state.idle.get(position, 0)
    by_value = _kinds(state, chunk_values) * (_unusual(state, chunk_values) | _slips(state, chunk_values, proposed))
    by_value[by_value & idle > 0] = 0
    screen_flags = _doubtful_rows(state, keys, chunk_values, idle)
    screen_flags[_newcomers(state, chunk, keys, position)] = 0
    screen_flags |= by_value[chunk_values.by_code].take(chunk.columns[position].codes)
    if column.blank >= 0:
        _excuse_blanks(state, keys, chunk_values, screen_flags)
    return screen_flags


def _kinds(state: FittedState, chunk_values: ChunkValues) -> ScreenFlags:
    """By id: the flags that a value would be suspected on, or 0 for one that is meant however odd it looks."""
    column, described, ids = chunk_values.texts.column, chunk_values.texts.described, chunk_values.ids
    kinds = np.zeros(len(described.texts), np.uint16)
    kinds[ids] = np.where(chunk_values.leave_one_out_count[ids] < COMMON_ROWS, RARE_VALUE, COMMON_VALUE)
    kinds[ids[described.traits["length"][ids] == 0]] = BLANK_VALUE
    if column.novelty > MOSTLY_LONE and len(state.profile.columns) > 1:
        kinds[state.profile.copied(chunk_values.position)] = 0
    if column.numbers.prevail:
        kinds[
            [at for at in ids[np.isnan(described.numbers[ids])].tolist() if _BOUND.fullmatch(described.texts[at])]
        ] = 0
    return kinds


def _unusual(state: FittedState, chunk_values: ChunkValues) -> Bools:
    """By id: blanks, placeholders, odd values, and those that are rarer or commoner than the column's are."""
    column, described, ids = chunk_values.texts.column, chunk_values.texts.described, chunk_values.ids
    usual, leave_one_out_count, traits = column.summary, chunk_values.leave_one_out_count[ids], described.traits
    share = leave_one_out_count / max(column.size, 1)
    absent = (traits["length"][ids] == 0) | (traits["placeholder"][ids] > 0)
    absent &= ~(traits["tail"][ids] > PLACEHOLDER_TAIL) | (traits["gap"][ids] > PLACEHOLDER_GAP)
    lone = (leave_one_out_count < 2) & (
        usual["novelty"] < np.where(np.isnan(described.numbers[ids]), FEW_LONE_TEXTS, FEW_LONE_NUMBERS)
    )
    repeated = (leave_one_out_count > max(3 * np.exp(usual["typical_count"]) - 6, 0)) & (usual["novelty"] > MOSTLY_LONE)
    unusual = np.zeros(len(described.texts), bool)
    unusual[ids] = (
        (absent & (share < MOST_BLANK) & _scattered(state, chunk_values.position, ids))
        | (oddities(column, described, ids) & (share < MOST_ODD))
        | lone
        | (repeated & ~absent)
    )
    return unusual


def _slips(state: FittedState, chunk_values: ChunkValues, proposed: ValueCandidates) -> Bools:
    """By id: the values that a candidate explains well, and those that the user corrected."""
    column, described = chunk_values.texts.column, chunk_values.texts.described
    rows, truth_rows = described.counts[proposed.values], described.counts[proposed.truths]
    # The same slip can be made many times, which makes the value look established.
    outnumbered = (truth_rows > OUTNUMBERED * rows) & (rows > 1) & np.isnan(described.numbers[proposed.values])
    outnumbered &= (rows < REPEATED_SLIP) | (truth_rows > DOMINANT * column.size)
    outnumbered &= _scattered(state, chunk_values.position, proposed.values)
    slips = np.zeros(len(described.texts), bool)
    slips[proposed.values[(proposed.odds > LEAST_TYPO_ODDS) | outnumbered | (proposed.sources & UNDONE > 0)]] = True
    corrected = column.vocabulary.ids(state.label_index[chunk_values.position].corrections)
    slips[corrected[corrected < len(column.known.texts)]] = True
    return slips


def _scattered(state: FittedState, position: int, ids: Ints) -> Bools:
    return ~(state.profile.cohesion[position].take(ids, mode="clip") > MOST_COHESION)


def _doubtful_rows(state: FittedState, keys: Keys, chunk_values: ChunkValues, idle: int) -> ScreenFlags:
    """The cells that their rows speak against, unless a clearly stronger dependency vouches for them."""
    profile, position, column = state.profile, chunk_values.position, chunk_values.texts.column
    label_index, ids, listed = state.label_index[position], keys.ids[position], profile.groups[position]
    screen_flags = np.zeros(len(ids), np.uint16)

    def unvouched(rows: Ints, strength: float) -> Ints:
        for groups in listed:
            if groups.dependency.strength > strength + STRONGER and len(rows):
                rows = rows[~vouched(groups, keys, column, rows)]
        return rows

    for at, (groups, group_labels) in enumerate(zip(listed, label_index.group_labels, strict=True)):
        if (groups.purity > LEAST_PURITY or groups.clarity > LEAST_CLARITY) and not idle & FIRST_DEPENDENCY << at:
            rows = unvouched(challenged(groups, keys), groups.dependency.strength)
            screen_flags[contradicted(groups, keys, column, chunk_values.counted, rows)] |= FIRST_DEPENDENCY << at
            if label_index.corrections:
                truth = group_labels[keys.of(groups)]
                screen_flags[(truth >= 0) & (truth != ids)] |= LABEL
    if (disorderly := profile.disorder[position] > LEAST_DISORDER).any() and not idle & DISORDER:
        screen_flags[unvouched(np.flatnonzero(disorderly.take(ids)), 0)] |= DISORDER
    return screen_flags


def _excuse_blanks(state: FittedState, keys: Keys, chunk_values: ChunkValues, screen_flags: ScreenFlags) -> None:
    """Clear the cells that are blank with most of their column or group, or with the columns that go with theirs."""
    profile, position, column = state.profile, chunk_values.position, chunk_values.texts.column
    rows = np.flatnonzero(keys.ids[position] == column.blank)
    if column.summary["blanks"] > MOST_BLANK:
        screen_flags[rows] = 0
    elif len(rows) and "" not in state.label_index[position].corrections:
        for groups in profile.groups[position][:MAIN_DEPENDENCIES]:
            screen_flags[rows[usually_blank(groups, keys, rows)]] = 0
        for other in profile.blank_with[position]:
            screen_flags[rows[keys.ids[other][rows] == profile.columns[other].blank]] &= ~np.uint16(BLANK_VALUE)


def _newcomers(state: FittedState, chunk: Table, keys: Keys, position: int) -> list[int]:
    """The rows of another table whose strongest key is new and recurs. Old groups say nothing about a new thing."""
    main_dependency = state.profile.groups[position][:MAIN_DEPENDENCIES] if state.met else ()
    found: list[int] = []
    for key in {column for groups in main_dependency for column in groups.dependency.key}:
        rows = np.flatnonzero(keys.ids[key] == state.profile.table_counts.radix(key) - 1)
        found += compress(rows.tolist(), map(state.met[key].__contains__, chunk.columns[key].read(rows)))
    return found
