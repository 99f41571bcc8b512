"""From doubtful cells to opinions, each with a suggestion where one is likely enough, and a reason."""

from collections.abc import Iterator
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellmend.detect.evidence import BLANK, FROM_CORRECTION, Evidence
from cellmend.detect.examine import Examined
from cellmend.detect.forest import Forest
from cellmend.detect.knowledge import Knowledge
from cellmend.detect.verdicts import Opinion, Opinions, quote
from cellmend.profile.column import Features
from cellmend.profile.near import pick
from cellmend.repair.caution import near, temper
from cellmend.repair.ranking import Choices, choices, choose
from cellmend.repair.reasons import Case, explain
from cellmend.table import Floats, Ints, Kind, Table

# Cells less likely than this to be wrong get no verdict.
WEAKEST = 0.2
# A candidate less likely than this to be right would cost the reader more than it helps.
LEAST_CONFIDENCE = 0.3


def suggest(
    knowledge: Knowledge, ranker: Forest, examined: Examined, features: Features, probability: Floats
) -> list[Opinions]:
    """`features` and `probability` are by suspect."""
    listed = choices(examined, features, knowledge.lessons, probability >= WEAKEST)
    chosen, chances = choose(ranker, listed, len(probability))
    found, offset = [], 0
    for evidence in examined.columns:
        cells = np.flatnonzero(probability[offset : offset + len(evidence.best)] >= WEAKEST)
        at, suspects = offset + cells, evidence.suspects
        offset += len(evidence.best)
        if not len(cells):
            continue
        best = _Chosen(listed, chosen[at])
        truths, texts = best.of(listed.truths, -1), suspects.described.texts
        values = pick(texts, suspects.values[cells])
        confidence, guess = temper(best, chances[at] * probability[at], values, pick(texts, truths))
        truths[confidence < LEAST_CONFIDENCE] = -1
        column, explained = knowledge.profile.columns[suspects.position], dict[Case, tuple[Kind, str]]()
        opinions = []
        for case, wrong, right, guessed in zip(
            _cases(examined.chunk, evidence, cells, best, truths),
            probability[at].tolist(),
            np.where(truths < 0, 0, confidence).tolist(),
            guess.tolist(),
            strict=True,
        ):
            kind, reason = explained.get(case) or explained.setdefault(case, explain(case, column))
            opinions.append(Opinion(wrong, kind, reason, case.truth, right, guessed))
        found.append(Opinions(suspects.position, suspects.rows[cells], np.arange(len(cells)), opinions))
    return found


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


def _cases(chunk: Table, evidence: Evidence, cells: Ints, best: _Chosen, truths: Ints) -> Iterator[Case]:
    suspects, names = evidence.suspects, chunk.names
    described, values = suspects.described, suspects.values[cells]
    witness = np.where(truths < 0, -1, best.of(best.listed.witness, -1))
    keys: list[str | None] = [None] * len(cells)
    for at, groups in enumerate(suspects.context.groups):
        witnessed = np.flatnonzero(witness == at)
        rows, key = suspects.rows[cells[witnessed]], groups.dependency.key
        parts = [
            [f"{names[column]} {quote(text) if text else 'blank'}" for text in chunk.columns[column].read(rows)]
            for column in (key if len(rows) else ())
        ]
        for cell, *part in zip(witnessed.tolist(), *parts, strict=True):
            keys[cell] = " and ".join(part)
    return map(
        Case,
        [names[suspects.position]] * len(cells),
        pick(described.texts, values),
        suspects.peers[cells].tolist(),
        (evidence.sorts[cells] == BLANK).tolist(),
        [None if isnan(number) else number for number in described.numbers[values].tolist()],
        described.traits["shape_share"][values].tolist(),
        [names[home] if home >= 0 else None for home in suspects.home[cells].tolist()],
        [described.texts[truth] if truth >= 0 else None for truth in truths.tolist()],
        described.counts[truths].tolist(),
        (near(best) & (truths >= 0)).tolist(),
        (best[FROM_CORRECTION] > 0).tolist(),
        keys,
        np.nan_to_num(best["together"]).astype(int).tolist(),
        np.nan_to_num(best["others"]).astype(int).tolist(),
    )
