"""From doubtful cells to opinions, each with a suggestion where one is likely enough, and a reason."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellmend.candidates.values import CORRECTED
from cellmend.detect.evidence import BLANK, Evidence
from cellmend.detect.examine import Examined
from cellmend.detect.forest import Forest
from cellmend.detect.suspects import Knowledge
from cellmend.detect.verdicts import Opinion, Opinions, quote
from cellmend.profile.column import Features
from cellmend.profile.near import pick
from cellmend.repair.ranking import Choices, choices, choose
from cellmend.repair.reasons import Case, explain
from cellmend.table import Floats, Ints, Table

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
    confidence = chances * probability
    chosen[confidence < LEAST_CONFIDENCE] = -1
    found, offset = [], 0
    for evidence in examined.columns:
        cells = np.flatnonzero(probability[offset : offset + len(evidence.best)] >= WEAKEST)
        at, position = offset + cells, evidence.suspects.position
        column, taught = knowledge.profile.columns[position], knowledge.lessons[position].values
        opinions = [
            Opinion(
                wrong,
                *explain(case, column),
                case.truth,
                0.0 if case.truth is None else right,
                _is_guess(case, taught[case.value, True]),
            )
            for case, wrong, right in zip(
                _cases(examined.chunk, evidence, cells, listed, chosen[at]),
                probability[at].tolist(),
                confidence[at].tolist(),
                strict=True,
            )
        ]
        found.append(Opinions(position, evidence.suspects.rows[cells], np.arange(len(cells)), opinions))
        offset += len(evidence.best)
    return found


def _is_guess(case: Case, corrections: int) -> bool:
    """Whether nothing but being common speaks for the suggestion, over a value that is missing or looks valid."""
    if case.key or (case.near and not case.absent) or (case.corrected and corrections > 1 and not case.absent):
        return False
    return case.absent or case.peers > 0 or case.shape_share > 0.05


def _cases(chunk: Table, evidence: Evidence, cells: Ints, listed: Choices, chosen: Ints) -> Iterator[Case]:
    suspects, names = evidence.suspects, chunk.names
    described, values = suspects.described, suspects.values[cells]

    def of_chosen(per_choice: NDArray[Any], missing: int = 0) -> NDArray[Any]:
        picked = np.full(len(cells), missing, per_choice.dtype)
        picked[chosen >= 0] = per_choice[chosen[chosen >= 0]]
        return picked

    truths, witness = of_chosen(listed.truths, -1), of_chosen(listed.witness, -1)
    distance, similarity = of_chosen(listed.features["distance"], 99), of_chosen(listed.features["similarity"])
    keys: list[str | None] = [None] * len(cells)
    for at, groups in enumerate(suspects.context.groups):
        witnessed = np.flatnonzero(witness == at)
        rows = suspects.rows[cells[witnessed]]
        held = [chunk.columns[key].read(rows) for key in groups.dependency.key]
        for cell, *texts in zip(witnessed.tolist(), *held, strict=True):
            keys[cell] = " and ".join(
                f"{names[key]} {quote(text) if text else 'blank'}"
                for key, text in zip(groups.dependency.key, texts, strict=True)
            )
    return map(
        Case,
        [names[suspects.position]] * len(cells),
        pick(described.texts, values),
        suspects.peers[cells].tolist(),
        (evidence.sorts[cells] == BLANK).tolist(),
        described.numbers[values].tolist(),
        described.traits["shape_share"][values].tolist(),
        [names[home] if home >= 0 else None for home in suspects.home[cells].tolist()],
        [described.texts[truth] if truth >= 0 else None for truth in truths.tolist()],
        described.counts[truths].tolist(),
        ((distance <= 1) | (similarity > 0.6) | (of_chosen(listed.features["reordered"]) > 0)).tolist(),
        (of_chosen(listed.features[f"source_{CORRECTED.bit_length() - 1}"]) > 0).tolist(),
        keys,
        np.nan_to_num(of_chosen(listed.features["together"])).astype(int).tolist(),
        np.nan_to_num(of_chosen(listed.features["others"])).astype(int).tolist(),
    )
