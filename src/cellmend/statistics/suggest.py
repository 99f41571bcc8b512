"""From doubtful cells to predictions: any likely suggestion, its sort of change, a fix and a reason."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY
from cellmend.detect.predictions import WEAKEST, Prediction
from cellmend.detect.protocol import Cells, Signal
from cellmend.profile.near import pick
from cellmend.profile.traits import Features
from cellmend.statistics.change import Slips, sort_of_change
from cellmend.statistics.examine import Examined
from cellmend.statistics.forest import Forest
from cellmend.statistics.malformation import SHORTEST_WORD, Malformation, malformation
from cellmend.statistics.ranking import Choices, choices, choose
from cellmend.statistics.reasons import Doubt, explain
from cellmend.statistics.state import FittedState
from cellmend.statistics.suspects import Suspects
from cellmend.statistics.weighing import BLANK
from cellmend.table import Bools, Change, Fix, Floats, Ints, Table
from cellmend.wording import quote

STATISTICS = "statistics"

# A candidate less likely than this to be right would cost the reader more than it helps.
LEAST_CONFIDENCE = 0.3
# The open suggestions of a column are asked in bands of confidence, so that one answer fits all of a fix's cells.
BANDS = {"": 0.85, "-likely": 0.6, "-doubtful": 0.0}
# A key is evidence for a correction if its dependency is this clear, and this share and number of its other rows hold
# the suggestion. Without a key, the suggestion must be this many times commoner than the value.
FIRM_CLARITY, FIRM_SHARE, FIRM_ROWS, OUTNUMBERED = 0.9, 0.6, 3, 5
# A suggestion this similar to its value is described as mending a typo.
SIMILAR = 0.6


def suggest(
    state: FittedState, ranker: Forest, examined: Examined, features: Features, probability: Floats
) -> Iterator[Cells[Prediction]]:
    """`features` and `probability` are by suspect."""
    listed = choices(examined, features, state.label_index, probability >= WEAKEST)
    chosen, chances = choose(ranker, listed, len(probability))
    doubtful = np.flatnonzero(probability >= WEAKEST)
    wrong, absent = probability[doubtful], features["error_type"][doubtful] == BLANK
    right = chances[doubtful] * wrong
    best = _Chosen(listed, np.where(right >= LEAST_CONFIDENCE, chosen[doubtful], -1))
    truths, dependency = best.of(listed.truths, -1), best.of(listed.best_dependency, -1)
    right[truths < 0] = 0
    near = ((best["distance"] <= 1) | (best["similarity"] > SIMILAR) | (best["reordered"] > 0)) & ~absent
    keyed = (best["best_dependency_clarity"] >= FIRM_CLARITY) & (best["best_dependency_share"] >= FIRM_SHARE)
    keyed &= (best["together"] >= FIRM_ROWS) & (best["votes_against"] == 0)

    # A value that another cell of its row spells out is meant, however odd it looks.
    repeated = best["substring_gain"] < 0

    bounds = pairwise(np.searchsorted(doubtful, examined.starts))
    for evidence, start, (first, end) in zip(examined.columns, examined.starts, bounds, strict=False):
        if first < end:
            suspects, part, cells = evidence.suspects, slice(first, end), doubtful[first:end] - start
            doubts = _doubts(
                state, examined.chunk, suspects, cells, truths[part], dependency[part], absent[part], near[part]
            )
            items = _predictions(
                state, suspects.position, doubts, keyed[part], repeated[part], wrong[part], right[part]
            )
            yield Cells(suspects.position, suspects.rows[cells], np.arange(len(cells)), items)


def _predictions(
    state: FittedState,
    position: int,
    doubts: Iterator[Doubt],
    keyed: Bools,
    repeated: Bools,
    wrong: Floats,
    right: Floats,
) -> list[Prediction]:
    column, slips = state.profile.columns[position], Slips(state.slips.get(position, Slips.FEW))

    @cache
    def malformed(value: str, truth: str) -> Malformation:
        return malformation(value, truth, column)

    def change(doubt: Doubt, firm_key: bool, confidence: float) -> Change:
        # A commoner spelling never gives way to a rarer one, and no two trade places.
        if doubt.truth is None or confidence < MIN_PROBABILITY or 0 < doubt.truth_rows < doubt.rows:
            return "replacement"
        found = malformed(doubt.value, doubt.truth)
        if doubt.truth_rows == doubt.rows and malformed(doubt.truth, doubt.value) >= found:
            return "replacement"
        outnumbered = doubt.truth_rows >= OUTNUMBERED * doubt.rows and len(doubt.truth) >= SHORTEST_WORD
        return sort_of_change(found, slips, firm_key, outnumbered)

    @cache
    def said(doubt: Doubt, sort: Change, band: str) -> Prediction:
        signal = Signal(*explain(doubt, column), doubt.truth, sort, _fix(doubt, band))
        return Prediction.of(signal, STATISTICS, column.name, 0, 0)

    found = []
    for doubt, firm_key, meant, probability, confidence in zip(
        doubts, keyed.tolist(), repeated.tolist(), wrong.tolist(), right.tolist(), strict=True
    ):
        sort = "replacement" if meant else change(doubt, firm_key, confidence)
        sure = sort == "correction" and confidence >= MIN_CONFIDENCE
        band = "applied" if sure else next(name for name, least in BANDS.items() if confidence >= least)
        found.append(said(doubt, sort, band)._replace(probability=probability, confidence=confidence))
    return found


def _fix(doubt: Doubt, band: str) -> Fix:
    if band == "applied":
        return Fix("typos", "Correct", "typo")
    if doubt.absent:
        detail = "from other rows with the same keys" if doubt.key else "with a common value"
        return Fix(("fill" if doubt.key else "guess") + band, "Fill", "blank", detail)
    return Fix("replace" + band, "Replace", "value", "that the other rows speak against")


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
) -> Iterator[Doubt]:
    described, values, counted = suspects.described, suspects.values[cells], suspects.counted
    texts, corrections = pick(described.texts, values), state.label_index[suspects.position].corrections
    suggestions = [described.texts[truth] if truth >= 0 else None for truth in truths.tolist()]
    rows = suspects.leave_one_out_count[cells] + 1 if counted else described.counts[values]
    return map(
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
