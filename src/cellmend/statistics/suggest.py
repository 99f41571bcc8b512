"""From doubtful cells to predictions: any likely suggestion, its sort of change, a fix and a reason."""

from collections.abc import Iterator
from itertools import pairwise
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY
from cellmend.detect.predictions import WEAKEST, Prediction
from cellmend.detect.protocol import Cells
from cellmend.profile.column import ColumnProfile
from cellmend.profile.near import pick
from cellmend.profile.traits import Features
from cellmend.statistics.change import correction_grade, has_firm_key, is_correction, may_be_corrected
from cellmend.statistics.examine import Examined
from cellmend.statistics.forest import Forest
from cellmend.statistics.ranking import Choices, choices, choose
from cellmend.statistics.reasons import Doubt, explain
from cellmend.statistics.state import FittedState
from cellmend.statistics.suspects import Suspects
from cellmend.statistics.weighing import BLANK
from cellmend.table import Bools, Fix, Floats, Ints, Table
from cellmend.wording import quote

STATISTICS = "statistics"

# A candidate less likely than this to be right would cost the reader more than it helps.
LEAST_CONFIDENCE = 0.3
# The open suggestions of a column are asked in bands of confidence, so that one answer fits all of a fix's cells.
BANDS = {"": 0.8, "-likely": 0.6, "-doubtful": 0.0}
# A suggestion this similar to its value is described as mending a typo.
SIMILAR = 0.6

TYPOS = Fix("typos", "Correct", "typo")
OPEN_FIXES = (
    Fix("replace", "Replace", "value", "that the other rows speak against"),
    Fix("fill", "Fill", "blank", "from other rows with the same keys"),
    Fix("guess", "Fill", "blank", "with a common value"),
    Fix("restore", "Restore", "cell", "that the other rows show to be blank or wrong"),
)
REPLACE, FILL, GUESS, RESTORE = range(len(OPEN_FIXES))
FIXES = (*(fix._replace(name=fix.name + band) for fix in OPEN_FIXES for band in BANDS), TYPOS)


def suggest(
    state: FittedState, ranker: Forest, examined: Examined, features: Features, probability: Floats
) -> Iterator[Cells[Prediction]]:
    """`features` and `probability` are by suspect."""
    listed = choices(examined, features, state.label_index, probability >= WEAKEST)
    chosen, chances = choose(ranker, listed, len(probability))
    # A value whose differing characters another cell of its row repeats is no slip for its near twin.
    every = _Chosen(listed, chosen)
    vouched = (every["substring_gain"] < 0) & (every["distance"] <= 1)
    doubtful = np.flatnonzero((probability >= WEAKEST) & ~vouched)
    wrong, absent = probability[doubtful], features["error_type"][doubtful] == BLANK
    right = chances[doubtful] * wrong
    best = _Chosen(listed, np.where(right >= LEAST_CONFIDENCE, chosen[doubtful], -1))
    truths, dependency = best.of(listed.truths, -1), best.of(listed.best_dependency, -1)
    right[truths < 0] = 0
    near = ((best["distance"] <= 1) | (best["similarity"] > SIMILAR) | (best["reordered"] > 0)) & ~absent
    correctable, keyed = may_be_corrected(best) & (right > MIN_PROBABILITY), has_firm_key(best)

    bounds = pairwise(np.searchsorted(doubtful, examined.starts))
    for evidence, start, (first, end) in zip(examined.columns, examined.starts, bounds, strict=False):
        if first == end:
            continue
        suspects, part, cells = evidence.suspects, slice(first, end), doubtful[first:end] - start
        column, slips = state.profile.columns[suspects.position], state.slips.get(suspects.position, 0)
        doubts = _doubts(
            state, examined.chunk, suspects, cells, truths[part], dependency[part], absent[part], near[part]
        )
        corrections = np.zeros(len(cells), bool)
        for at in np.flatnonzero(correctable[part]).tolist():
            corrections[at] = is_correction(doubts[at], column, slips, keyed[first + at])
            if corrections[at] and slips and (outcomes := state.corrections.get(correction_grade(right[first + at]))):
                wrong[first + at], right[first + at] = outcomes.chances(wrong[first + at], right[first + at], 1)
        asked = np.where(absent[part], [FILL if doubt.key else GUESS for doubt in doubts], REPLACE)
        # Whether a blank is meant is what the user is asked, so its band goes by the suggestion alone.
        banded = np.where(absent[part], chances[doubtful[part]], right[part])
        bands = np.argmax(banded[:, None] >= np.array(list(BANDS.values())), axis=1)
        fixes = (RESTORE if state.damaged else asked) * len(BANDS) + bands
        fixes[corrections & (right[part] >= MIN_CONFIDENCE)] = FIXES.index(TYPOS)
        items = _predictions(column, doubts, corrections, fixes, wrong[part], right[part])
        yield Cells(suspects.position, suspects.rows[cells], np.arange(len(cells)), items)


def _predictions(
    column: ColumnProfile, doubts: list[Doubt], corrections: Bools, fixes: Ints, wrong: Floats, right: Floats
) -> list[Prediction]:
    """`fixes` are positions in FIXES."""
    named = {at: (FIXES[at].id(column.name), FIXES[at].action(column.name)) for at in set(fixes.tolist())}
    figures = (each.tolist() for each in (corrections, fixes, wrong, right))
    return [
        Prediction(
            probability,
            *explain(doubt, column),
            doubt.truth,
            confidence,
            "correction" if correction else "replacement",
            STATISTICS,
            *((None, None) if doubt.truth is None else named[fix]),
        )
        for doubt, correction, fix, probability, confidence in zip(doubts, *figures, strict=True)
    ]


class _Chosen(Features):
    """The features of some cells' chosen candidates, gathered as they are asked for. NaN where there is none."""

    def __init__(self, listed: Choices, chosen: Ints) -> None:
        self.listed, self._some, self._chosen = listed, chosen >= 0, chosen[chosen >= 0]

    def of(self, per_choice: NDArray[Any], missing: float) -> NDArray[Any]:
        picked = np.full(len(self._some), missing, per_choice.dtype)
        picked[self._some] = per_choice[self._chosen]
        return picked

    def __missing__(self, name: str) -> NDArray[Any]:
        return self.setdefault(name, self.of(self.listed.features[name], np.nan))


def _doubts(
    state: FittedState,
    chunk: Table,
    suspects: Suspects,
    cells: Ints,
    truths: Ints,
    dependency: Ints,
    absent: Bools,
    near: Bools,
) -> list[Doubt]:
    described, values, counted = suspects.described, suspects.values[cells], suspects.counted
    texts, corrections = pick(described.texts, values), state.label_index[suspects.position].corrections
    suggestions = [described.texts[truth] if truth >= 0 else None for truth in truths.tolist()]
    rows = suspects.leave_one_out_count[cells] + 1 if counted else described.counts[values]
    return list(
        map(
            Doubt,
            texts,
            rows.tolist(),
            [counted] * len(cells),
            absent.tolist(),
            [None if isnan(number) else number for number in described.numbers[values].tolist()],
            described.traits["shape_share"][values].tolist(),
            [chunk.names[home] if home >= 0 else None for home in suspects.home[cells].tolist()],
            suggestions,
            described.counts[truths].tolist(),
            near.tolist(),
            [corrections.get(text) == truth for text, truth in zip(texts, suggestions, strict=True)],
            *_keys(state, chunk, suspects, suspects.rows[cells], truths, dependency),
        )
    )


def _keys(
    state: FittedState, chunk: Table, suspects: Suspects, rows: Ints, truths: Ints, dependency: Ints
) -> tuple[list[str | None], list[int], list[int]]:
    """For each cell: the key that speaks for its suggestion, and the other rows with both, and with the key.

    A misspelt key is named by its original. The counts are of exactly that text, so that a user can check them.
    """
    profile, counts = state.profile, state.profile.table_counts
    names: list[str | None] = [None] * len(rows)
    together, others = np.zeros((2, len(rows)), np.int64)
    for at in set(dependency.tolist()) - {-1}:
        some, used = np.flatnonzero(dependency == at), suspects.context.groups[at].dependency
        own = {key: suspects.context.keys.ids[key][rows[some]] for key in used.key}
        ids = {key: profile.columns[key].originals.take(each) for key, each in own.items()}
        together[some], others[some] = counts.rows_with(used, ids, truths[some])
        others[some] -= suspects.counted & np.all([own[key] == ids[key] for key in used.key], axis=0)
        some, ids = some[together[some] > 0], {key: each[together[some] > 0] for key, each in ids.items()}
        parts = [_named(chunk.names[key], pick(profile.columns[key].known.texts, ids[key])) for key in used.key]
        for cell, named in zip(some.tolist(), map(" and ".join, zip(*parts, strict=True)), strict=True):
            names[cell] = named
    return names, together.tolist(), others.tolist()


def _named(column: str, texts: list[str]) -> list[str]:
    named = {text: f"{column} {quote(text) if text else 'blank'}" for text in set(texts)}
    return [named[text] for text in texts]
