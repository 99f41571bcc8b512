"""From doubtful cells to opinions, each with a suggestion where one is likely enough, and a reason."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellmend.defaults import MIN_CONFIDENCE
from cellmend.detect.evidence.examine import Examined
from cellmend.detect.evidence.suspects import Suspects
from cellmend.detect.evidence.weighing import BLANK, FROM_CORRECTION
from cellmend.detect.predictions import WEAKEST, Prediction
from cellmend.detect.prior.forest import Forest
from cellmend.detect.protocol import Cells, Signal
from cellmend.detect.state import FittedState
from cellmend.profile.near import pick
from cellmend.profile.traits import Features
from cellmend.repair.caution import near, temper
from cellmend.repair.ranking import Choices, choices, choose
from cellmend.repair.reasons import Case, explain
from cellmend.table import Bools, Change, Fix, Floats, Ints, Table
from cellmend.wording import quote

STATISTICS = "statistics"

# A candidate less likely than this to be right would cost the reader more than it helps.
LEAST_CONFIDENCE = 0.3


def suggest(
    state: FittedState, ranker: Forest, examined: Examined, features: Features, probability: Floats
) -> list[Cells[Prediction]]:
    """`features` and `probability` are by suspect."""
    listed = choices(examined, features, state.lessons, probability >= WEAKEST)
    chosen, chances = choose(ranker, listed, len(probability))
    doubtful = np.flatnonzero(probability >= WEAKEST)
    best, probability = _Chosen(listed, chosen[doubtful]), probability[doubtful]
    truths, witness = best.of(listed.truths, -1), best.of(listed.witness, -1)
    columns = list(_by_column(examined, doubtful))
    values = [text for each, cells, _ in columns for text in pick(each.described.texts, each.values[cells])]
    texts = [each.described.texts[at] if at >= 0 else "" for each, _, part in columns for at in truths[part].tolist()]
    confidence, guess = temper(best, chances[doubtful] * probability, values, texts)
    offered = (confidence >= LEAST_CONFIDENCE) & (truths >= 0)
    grounds = _Grounds(
        np.where(offered, truths, -1),
        np.where(offered, witness, -1),
        features["sort"][doubtful] == BLANK,
        near(best) & offered,
        best[FROM_CORRECTION] > 0,
        np.nan_to_num(best["together"]).astype(int),
        np.nan_to_num(best["others"]).astype(int),
    )
    found = []
    for suspects, cells, part in columns:
        cases = _cases(examined.chunk, suspects, cells, _Grounds._make(each[part] for each in grounds))
        explained = cache(partial(explain, column=state.profile.columns[suspects.position]))
        figures = (each[part].tolist() for each in (probability, confidence * offered, guess))
        opinions = [
            Prediction.of(
                Signal(*explained(case), case.truth, *_fix(case, guessed, right)), STATISTICS, case.name, wrong, right
            )
            for case, wrong, right, guessed in zip(cases, *figures, strict=True)
        ]
        found.append(Cells(suspects.position, suspects.rows[cells], np.arange(len(cells)), opinions))
    return found


def _fix(case: Case, possible: bool, confidence: float) -> tuple[Change, Fix]:
    band = "" if confidence >= MIN_CONFIDENCE else "-doubtful"
    if not case.value:
        return "replacement", Fix(f"fill{band}", "Fill", "blank", "from the rest of their rows")
    if possible or case.absent or not case.near:
        return "replacement", Fix(f"replace{band}", "Replace", "value")
    return "correction", Fix(f"typos{band}", "Correct", "typo")


def _by_column(examined: Examined, doubtful: Ints) -> Iterator[tuple[Suspects, Ints, slice]]:
    """Each column's suspects, the doubtful ones among them, and where those stand in `doubtful`."""
    parts = pairwise(np.searchsorted(doubtful, examined.starts))
    for evidence, start, (first, end) in zip(examined.columns, examined.starts, parts, strict=False):
        if first < end:
            yield evidence.suspects, doubtful[first:end] - start, slice(first, end)


class _Grounds(NamedTuple):
    """What reasons are made of, by doubtful cell. `truths` and `witness` are -1 where nothing is suggested."""

    truths: Ints
    witness: Ints
    absent: Bools
    near: Bools
    corrected: Bools
    together: Ints
    others: Ints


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


def _cases(chunk: Table, suspects: Suspects, cells: Ints, grounds: _Grounds) -> Iterator[Case]:
    names, described, values, truths = chunk.names, suspects.described, suspects.values[cells], grounds.truths
    keys: list[str | None] = [None] * len(cells)
    for at in set(grounds.witness.tolist()) - {-1}:
        witnessed = np.flatnonzero(grounds.witness == at)
        rows, key = suspects.rows[cells[witnessed]], suspects.context.groups[at].dependency.key
        parts = [
            [f"{names[column]} {quote(text) if text else 'blank'}" for text in chunk.columns[column].read(rows)]
            for column in key
        ]
        for cell, named in zip(witnessed.tolist(), map(" and ".join, zip(*parts, strict=True)), strict=True):
            keys[cell] = named
    return map(
        Case,
        [names[suspects.position]] * len(cells),
        pick(described.texts, values),
        suspects.peers[cells].tolist(),
        grounds.absent.tolist(),
        [None if isnan(number) else number for number in described.numbers[values].tolist()],
        described.traits["shape_share"][values].tolist(),
        [names[home] if home >= 0 else None for home in suspects.home[cells].tolist()],
        [described.texts[truth] if truth >= 0 else None for truth in truths.tolist()],
        described.counts[truths].tolist(),
        grounds.near.tolist(),
        grounds.corrected.tolist(),
        keys,
        grounds.together.tolist(),
        grounds.others.tolist(),
    )
