"""The suspect cells of one column of a chunk, with their candidates."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.candidates.chunk_values import ChunkValues
from cellmend.candidates.context import Context, Keys
from cellmend.candidates.neighbours import displaced, homes
from cellmend.candidates.values import GENERATORS, ValueCandidates, propose
from cellmend.profile.substrings import SubstringDependency
from cellmend.profile.tally import matches, run_starts
from cellmend.profile.traits import ValueFeatures
from cellmend.statistics.screen import screen
from cellmend.statistics.screen_flags import ScreenFlags
from cellmend.statistics.state import FittedState
from cellmend.table import Bools, Floats, Ints, Table

# Further bits of a candidate's `sources`, after the generators'.
FROM_GROUP, FROM_MODE, FROM_ROW = (1 << len(GENERATORS) + bit for bit in range(3))

SOURCES = (*(generator.__name__ for generator in GENERATORS), "group", "mode", "row")

# A value in this share of the filled cells is a candidate for every suspect.
COMMON_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Screened:
    """One column of a chunk: its values with their candidates, and the rows to look at with their flags."""

    chunk_values: ChunkValues
    proposed: ValueCandidates
    rows: Ints
    screen_flags: ScreenFlags

    @classmethod
    def of(
        cls, state: FittedState, chunk: Table, keys: Keys, position: int, counted: bool, flagged: Bools | None
    ) -> Self:
        """`flagged` names the suspects in place of the screen."""
        profile, met = state.profile, state.met[position] if state.met else {}
        chunk_values = ChunkValues.of(profile.columns[position], position, chunk.columns[position], counted, met)
        corrections = state.label_index[position].corrections
        # The sample says nothing of how another table is spelt.
        only_odd = position in state.well_spelt and counted and flagged is None and not corrections
        proposed = propose(profile, state.channel, corrections, chunk_values, only_odd)
        screen_flags = (
            screen(state, chunk, keys, chunk_values, proposed) if flagged is None else flagged.astype(np.uint16)
        )
        rows = np.flatnonzero(screen_flags)
        return cls(chunk_values, proposed, rows, screen_flags[rows])


@dataclass(frozen=True, eq=False)
class Suspects:
    """Suspect cells of one column, as positions in the chunk and ids into `described`, and their candidates.

    The last five arrays have an item for each candidate, ordered by `cells`, which indexes the suspects.
    """

    position: int
    counted: bool
    described: ValueFeatures
    rows: Ints
    screen_flags: ScreenFlags
    values: Ints
    leave_one_out_count: Ints
    elsewhere: Ints
    home: Ints
    substring_dependencies: list[tuple[SubstringDependency, list[str]]]
    context: Context
    cells: Ints
    truths: Ints
    sources: Ints
    gains: Floats
    typo_odds: Floats


def gather(state: FittedState, chunk: Table, keys: Keys, screened: Screened, some: slice) -> Suspects:
    """Some of the screened cells, with the candidates that their values and their rows give."""
    chunk_values, rows, profile = screened.chunk_values, screened.rows[some], state.profile
    position, counted, column, texts = (
        chunk_values.position,
        chunk_values.counted,
        chunk_values.texts.column,
        chunk_values.texts.branch(),
    )
    label_index, values = state.label_index[position], chunk_values.by_code[chunk.columns[position].codes[rows]]
    distinct, inverse = np.unique(values, return_inverse=True)
    elsewhere, home = (each[inverse] for each in homes(profile, position, texts.described, distinct))
    blank = texts.described.traits["length"][values] == 0
    context = Context.of(profile.groups[position], keys, rows, blank, counted)
    moved, moved_texts = displaced(chunk, position, rows, home)
    everyone = np.arange(len(rows))
    substring_dependencies = [
        (link, chunk.columns[link.other].read(rows)) for link in profile.substring_dependencies[position]
    ]
    common = np.flatnonzero(column.known.counts[:3] > COMMON_SHARE * column.filled)
    by_row = [
        *((everyone, leaders, FROM_GROUP) for leaders in context.leaders()),
        *(
            (everyone, group_labels[at], FROM_GROUP)
            for group_labels, at in zip(label_index.group_labels, context.positions, strict=True)
        ),
        *((everyone, np.full(len(rows), value), FROM_MODE) for value in common if value != column.blank),
        (moved, texts.ids(moved_texts), FROM_ROW),
        *((everyone, texts.ids(twins), FROM_ROW) for link, twins in substring_dependencies if link.equal),
    ]
    candidates = _merge(values, screened.proposed, by_row, len(texts.described.texts))
    return Suspects(
        position,
        counted,
        texts.described,
        rows,
        screened.screen_flags[some],
        values,
        chunk_values.leave_one_out_count[values],
        elsewhere,
        home,
        substring_dependencies,
        context,
        *candidates,
    )


def _merge(
    values: Ints, proposed: ValueCandidates, by_row: list[tuple[Ints, Ints, int]], radix: int
) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    """One candidate for each distinct cell and truth: cells, truths, sources, gains and typo odds."""
    at, lengths = matches(proposed.values, values)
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
