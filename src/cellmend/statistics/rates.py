"""What the first stage at a sample, and the user's labels, say about a table's errors as a whole.

These are the features of the second stage. They let a table that seems clean have the benefit of the doubt, and let
a few labels speak for every cell of the same sort.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cellmend.profile.near import pick
from cellmend.profile.traits import Features
from cellmend.statistics.dependency_features import is_keyed
from cellmend.statistics.examine import Examined, join
from cellmend.statistics.label_features import label_features
from cellmend.statistics.label_index import LabelIndex
from cellmend.statistics.weighing import ERROR_TYPES, Evidence
from cellmend.table import Floats, Ints

# Another column shares a sort of error if it has this part of the rate, and any at all from this rate.
REACH, LEAST_RATE = 0.3, 1e-3
# A cell is sure to be wrong from this probability. Its edit shows a pattern if its candidate is this similar.
SURE, SIMILAR = 0.9, 0.4

_EDIT_PATTERN_FEATURES = (
    "edit_pattern_values",
    "edit_pattern_share",
    "edit_pattern_first",
    "edit_pattern_attested",
    "edit_pattern_supported",
)


@dataclass(frozen=True, eq=False)
class Rates:
    """Arrays by [column, sort of suspect].

    Of the sample's rows: the share that is `suspect`, `expected` to be wrong, `sure` to be, and `keyed`: expected
    to be, with a strong dependency for the truth. Of the labelled
    suspects: how many were `checked`, `foreseen` to be wrong, `wrong`, and `mended` by their likeliest candidate.
    `by_value` holds the mean first probability of each suspect value, and `by_edit_pattern` the features of each
    kind of edit that parts a value from its likeliest candidate.
    """

    suspect: Floats
    expected: Floats
    sure: Floats
    keyed: Floats
    checked: Floats
    foreseen: Floats
    wrong: Floats
    mended: Floats
    by_value: tuple[dict[str, float], ...]
    by_edit_pattern: tuple[dict[float, tuple[float, ...]], ...]

    @classmethod
    def of(cls, sample: Examined, first: Floats, label_index: tuple[LabelIndex, ...]) -> Self:
        sums = np.zeros((8, len(label_index), len(ERROR_TYPES)))
        by_value: tuple[dict[str, float], ...] = tuple({} for _ in label_index)
        by_edit_pattern: tuple[dict[float, tuple[float, ...]], ...] = tuple({} for _ in label_index)
        for evidence, probability in zip(sample.columns, sample.split(first), strict=True):
            suspects, position = evidence.suspects, evidence.suspects.position
            keyed = evidence.of_best(is_keyed(evidence.features), 0)
            for at, weights in enumerate((None, probability, probability > SURE, probability * keyed)):
                sums[at, position] = np.bincount(evidence.error_types, weights, len(ERROR_TYPES)) / len(sample.chunk)
            values, cells, inverse, counts = np.unique(suspects.values, True, True, True)
            means = np.bincount(inverse, probability) / counts
            by_value[position].update(zip(pick(suspects.described.texts, values), means.tolist(), strict=True))

            by_edit_pattern[position].update(_edit_patterns(evidence, cells, means))

            labels = {label.row: label for label in label_index[position].labels}
            rows = sample.chunk.rows[suspects.rows]
            for cell in np.flatnonzero(np.isin(rows, list(labels))).tolist() if labels else ():
                label, best = labels[rows[cell]], evidence.best[cell]
                mended = best >= 0 and suspects.described.texts[evidence.truths[best]] == label.truth
                sums[4:, position, evidence.error_types[cell]] += 1, probability[cell], label.wrong, mended
        return cls(*sums, by_value, by_edit_pattern)  # type: ignore[call-arg]

    def features(self, examined: Examined, first: Floats, label_index: tuple[LabelIndex, ...]) -> Features:
        firsts = examined.split(first)
        # Rows are counted from the first that has a suspect, as these may be a few of a long chunk's.
        start = min(each.suspects.rows[0] for each in examined.columns)
        stop = max(each.suspects.rows[-1] for each in examined.columns) + 1
        in_row, blamed = np.zeros((2, len(label_index), stop - start), np.float32)
        for evidence, probability in zip(examined.columns, firsts, strict=True):
            in_row[evidence.suspects.position, evidence.suspects.rows - start] = probability
        doubts = [
            _key_doubts(each, each.suspects.rows - start, probability, in_row, blamed)
            for each, probability in zip(examined.columns, firsts, strict=True)
        ]
        row_totals = in_row.sum(0)
        labelled = sum(len(each.labels) for each in label_index)
        corrected = sum(label.wrong for each in label_index for label in each.labels)

        parts = []
        for evidence, probability, doubt in zip(examined.columns, firsts, doubts, strict=True):
            suspects, position = evidence.suspects, evidence.suspects.position
            values, inverse = np.unique(suspects.values, return_inverse=True)
            rows = suspects.rows - start
            texts, own_labels = pick(suspects.described.texts, values), label_index[position]
            mean = np.array([self.by_value[position].get(text, np.nan) for text in texts])[inverse]
            edit_patterns, edit_pattern = np.unique(evidence.of_best(evidence.edit_patterns, -1), return_inverse=True)
            known = [
                self.by_edit_pattern[position].get(each, (np.nan,) * len(_EDIT_PATTERN_FEATURES))
                for each in edit_patterns.tolist()
            ]
            features = dict(zip(_EDIT_PATTERN_FEATURES, np.array(known)[edit_pattern].T, strict=True))
            features |= {
                "first": probability,
                "error_type": evidence.error_types,
                "value_first": np.where(np.isnan(mean), probability, mean),
                "key_doubt": doubt,
                "blamed_as_key": blamed[position, rows],
                "row_doubt": row_totals[rows] - in_row[position, rows],
                "table_corrected": np.full(len(mean), corrected / labelled if labelled else np.nan),
            }
            parts.append(features | label_features(own_labels, evidence, values, inverse))
        columns = np.repeat([each.suspects.position for each in examined.columns], list(map(len, firsts)))
        cells = columns * len(ERROR_TYPES) + np.concatenate([each.error_types for each in examined.columns])
        return join(parts) | {name: by_type.take(cells) for name, by_type in self._by_type.items()}

    @cached_property
    def _by_type(self) -> Features:
        """Features by [column, sort]. The table's rates leave the column's own out."""
        expected, others = self.expected, max(len(self.expected) - 1, 1)
        elsewhere = (expected.sum(0) - expected) / others
        reached = expected[:, None] > REACH * expected + LEAST_RATE
        features = {
            "type_rate": expected,
            "type_mean": expected / (self.suspect + 1e-9),
            "type_sure": self.sure,
            "column_rate": expected.sum(1, keepdims=True),
            "column_sure": self.sure.sum(1, keepdims=True),
            "table_type_rate": elsewhere,
            "table_type_reach": (reached.sum(0) - reached.diagonal().T) / others,
            "table_keyed": self.keyed.max(0),
            "table_rate": elsewhere.sum(1, keepdims=True),
            "table_sure": self.sure.sum(1).mean(),
            "table_reach": (self.sure.sum(1) > LEAST_RATE).mean(),
        }
        labelled = (self.checked, self.foreseen, self.wrong, self.mended)
        for scope, counts in (("column", labelled), ("table", [each.sum(0) for each in labelled])):
            checked, foreseen, wrong, mended = counts
            odds = (wrong + 0.5) / (checked - wrong + 0.5)
            features |= {
                f"{scope}_type_checked": checked,
                f"{scope}_type_wrong": np.where(checked > 0, (wrong + 0.25) / (checked + 0.5), np.nan),
                f"{scope}_type_surprise": np.log(odds * (checked - foreseen + 0.5) / (foreseen + 0.5)),
                f"{scope}_type_mended": np.where(wrong > 0, (mended + 0.5) / (wrong + 1), np.nan),
            }
        return {name: np.broadcast_to(each, expected.shape).astype(np.float32, "C") for name, each in features.items()}


def _edit_patterns(evidence: Evidence, cells: Ints, first: Floats) -> dict[float, tuple[float, ...]]:
    """`cells` holds one suspect for each distinct value, and `first` that value's mean probability."""
    close = evidence.of_best(evidence.features["similarity"], 0)[cells] > SIMILAR
    cells, first = cells[close], first[close]
    edit_patterns, edit_pattern, values = np.unique(evidence.of_best(evidence.edit_patterns)[cells], False, True, True)
    attested, supported = (
        evidence.of_best(evidence.features[name], 0)[cells] > 0 for name in ("truth_count", "votes_for")
    )
    means = [np.bincount(edit_pattern, each, len(edit_patterns)) / values for each in (first, attested, supported)]
    return dict(zip(edit_patterns.tolist(), zip(values, values / (len(cells) + 1), *means, strict=True), strict=True))


def _key_doubts(evidence: Evidence, rows: Ints, probability: Floats, in_row: Floats, blamed: Floats) -> Floats:
    """How doubtful the key is that speaks against each suspect. Adds each suspect's doubt to `blamed` at that key."""
    doubts = np.full(len(probability), np.nan)
    best_dependency = evidence.of_best(evidence.best_dependency, -1)
    for at in np.unique(best_dependency[best_dependency >= 0]).tolist():
        cells, key = np.flatnonzero(best_dependency == at), evidence.suspects.context.groups[at].dependency.key
        doubts[cells] = np.max([in_row[column, rows[cells]] for column in key], axis=0)
        for column in key:
            blamed[column, rows[cells]] += probability[cells]
    return doubts
