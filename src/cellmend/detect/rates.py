"""What the first look at a sample, and the user's labels, say about a table's errors as a whole.

These are the features of the second look. They let a table that seems clean have the benefit of the doubt, and let
a few labels speak for every cell of the same sort.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.detect.evidence import SORTS, Evidence, is_keyed
from cellmend.detect.examine import Examined, join
from cellmend.detect.lessons import Lessons
from cellmend.profile.column import Features
from cellmend.profile.near import pick
from cellmend.table import Floats, Ints

_HABIT_FEATURES = ("habit_values", "habit_share", "habit_first", "habit_attested", "habit_witnessed")


@dataclass(frozen=True, eq=False)
class Rates:
    """Arrays by [column, sort of suspect].

    Of the sample's rows: the share that is `suspect`, `expected` to be wrong, `sure` to be, and `keyed`: expected
    to be, with a strong dependency for the truth. Of the labelled
    suspects: how many were `checked`, `foreseen` to be wrong, `wrong`, and `mended` by their likeliest candidate.
    `by_value` holds the mean first probability of each suspect value, and `by_habit` the `_HABIT_FEATURES` of each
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
    by_habit: tuple[dict[float, tuple[float, ...]], ...]

    @classmethod
    def of(cls, sample: Examined, first: Floats, lessons: tuple[Lessons, ...]) -> Self:
        sums = np.zeros((8, len(lessons), len(SORTS)))
        by_value: tuple[dict[str, float], ...] = tuple({} for _ in lessons)
        by_habit: tuple[dict[float, tuple[float, ...]], ...] = tuple({} for _ in lessons)
        for evidence, probability in zip(sample.columns, sample.split(first), strict=True):
            suspects, position = evidence.suspects, evidence.suspects.position
            keyed = evidence.of_best(is_keyed(evidence.features), 0)
            for at, weights in enumerate((None, probability, probability > 0.9, probability * keyed)):
                sums[at, position] = np.bincount(evidence.sorts, weights, len(SORTS)) / len(sample.chunk)
            values, cells, inverse, counts = np.unique(suspects.values, True, True, True)
            means = np.bincount(inverse, probability) / counts
            by_value[position].update(zip(pick(suspects.described.texts, values), means.tolist(), strict=True))

            by_habit[position].update(_habits(evidence, cells, means))

            labels = {label.row: label for label in lessons[position].labels}
            rows = sample.chunk.rows[suspects.rows]
            for cell in np.flatnonzero(np.isin(rows, list(labels))).tolist() if labels else ():
                label, best = labels[rows[cell]], evidence.best[cell]
                mended = best >= 0 and suspects.described.texts[evidence.truths[best]] == label.truth
                sums[4:, position, evidence.sorts[cell]] += 1, probability[cell], label.wrong, mended
        return cls(*sums, by_value, by_habit)  # type: ignore[call-arg]

    def features(self, examined: Examined, first: Floats, lessons: tuple[Lessons, ...]) -> Features:
        firsts = examined.split(first)
        in_row = np.zeros((len(lessons), len(examined.chunk)), np.float32)
        blamed = np.zeros_like(in_row)
        for evidence, probability in zip(examined.columns, firsts, strict=True):
            in_row[evidence.suspects.position, evidence.suspects.rows] = probability
        doubts = [
            _key_doubts(each, probability, in_row, blamed)
            for each, probability in zip(examined.columns, firsts, strict=True)
        ]
        row_totals = in_row.sum(0)
        labelled = sum(len(each.labels) for each in lessons)
        corrected = sum(label.wrong for each in lessons for label in each.labels)

        parts = []
        for evidence, probability, doubt in zip(examined.columns, firsts, doubts, strict=True):
            suspects, position = evidence.suspects, evidence.suspects.position
            values, inverse = np.unique(suspects.values, return_inverse=True)
            texts, lesson = pick(suspects.described.texts, values), lessons[position]
            mean = np.array([self.by_value[position].get(text, np.nan) for text in texts])[inverse]
            features = {name: by_sort[evidence.sorts] for name, by_sort in self._by_sort(position).items()}
            habits, habit = np.unique(evidence.of_best(evidence.habits, -1), return_inverse=True)
            known = [self.by_habit[position].get(each, (np.nan,) * len(_HABIT_FEATURES)) for each in habits.tolist()]
            features |= dict(zip(_HABIT_FEATURES, np.array(known)[habit].T, strict=True))
            features |= {
                "first": probability,
                "sort": evidence.sorts,
                "value_first": np.where(np.isnan(mean), probability, mean),
                "key_doubt": doubt,
                "blamed_as_key": blamed[position, suspects.rows],
                "row_doubt": row_totals[suspects.rows] - probability,
                "table_labels": np.full(len(mean), labelled / len(lessons)),
                "table_corrected": np.full(len(mean), corrected / labelled if labelled else np.nan),
            }
            parts.append(features | _label_features(lesson, evidence, values, inverse))
        return join(parts)

    def _by_sort(self, position: int) -> Features:
        each = np.ones(len(SORTS))
        others = np.delete(self.expected, position, 0) if len(self.expected) > 1 else self.expected * 0
        features = {
            "sort_rate": self.expected[position],
            "sort_mean": self.expected[position] / (self.suspect[position] + 1e-9),
            "sort_sure": self.sure[position],
            "column_rate": each * self.expected[position].sum(),
            "column_sure": each * self.sure[position].sum(),
            "table_sort_rate": others.mean(0),
            "table_sort_reach": (others > 0.3 * self.expected[position] + 1e-3).mean(0),
            "table_keyed": self.keyed.max(0),
            "table_rate": each * others.sum(1).mean(),
            "table_sure": each * self.sure.sum(1).mean(),
            "table_reach": each * (self.sure.sum(1) > 1e-3).mean(),
        }
        for scope, at in (("column", slice(position, position + 1)), ("table", slice(None))):
            checked, foreseen, wrong, mended = (
                a[at].sum(0) for a in (self.checked, self.foreseen, self.wrong, self.mended)
            )
            features |= {
                f"{scope}_sort_checked": checked,
                f"{scope}_sort_wrong": np.where(checked > 0, (wrong + 0.25) / (checked + 0.5), np.nan),
                f"{scope}_sort_surprise": np.log(
                    (wrong + 0.5) / (foreseen + 0.5) * (checked - foreseen + 0.5) / (checked - wrong + 0.5)
                ),
                f"{scope}_sort_mended": np.where(wrong > 0, (mended + 0.5) / (wrong + 1), np.nan),
            }
        return features


def _habits(evidence: Evidence, cells: Ints, first: Floats) -> dict[float, tuple[float, ...]]:
    """`cells` holds one suspect for each distinct value, and `first` that value's mean probability."""
    close = evidence.of_best(evidence.features["similarity"], 0)[cells] > 0.4
    cells, first = cells[close], first[close]
    habits, habit, values = np.unique(evidence.of_best(evidence.habits)[cells], False, True, True)
    attested, witnessed = (
        evidence.of_best(evidence.features[name], 0)[cells] > 0 for name in ("truth_count", "votes_for")
    )
    means = [np.bincount(habit, each, len(habits)) / values for each in (first, attested, witnessed)]
    return dict(zip(habits.tolist(), zip(values, values / (len(cells) + 1), *means, strict=True), strict=True))


def _key_doubts(evidence: Evidence, probability: Floats, in_row: Floats, blamed: Floats) -> Floats:
    """How doubtful the key is that speaks against each suspect. Adds each suspect's doubt to `blamed` at that key."""
    doubts, rows = np.full(len(probability), np.nan), evidence.suspects.rows
    witness = evidence.of_best(evidence.witness, -1)
    for at, groups in enumerate(evidence.suspects.context.groups):
        cells = np.flatnonzero(witness == at)
        doubts[cells] = np.max([in_row[column, rows[cells]] for column in groups.dependency.key], axis=0)
        for column in groups.dependency.key:
            blamed[column, rows[cells]] += probability[cells]
    return doubts


def _label_features(lessons: Lessons, evidence: Evidence, values: Ints, inverse: Ints) -> Features:
    """What the labels say of each suspect's value, shape and groups. `values[inverse]` are the suspects' values."""
    suspects, size = evidence.suspects, len(inverse)
    texts, shapes = pick(suspects.described.texts, values), suspects.described.shapes[values].tolist()
    wrong = sum(label.wrong for label in lessons.labels)
    features = {
        "labels": np.full(size, len(lessons.labels)),
        "corrections": np.full(size, wrong),
        "corrected_share": np.full(size, wrong / len(lessons.labels) if lessons.labels else np.nan),
        "value_confirmed": np.array([lessons.truths.get(text, 0) for text in texts])[inverse],
        "value_corrected": np.array([lessons.values.get((text, True), 0) for text in texts])[inverse],
        "shape_confirmed": np.array([lessons.shapes.get((shape, False), 0) for shape in shapes])[inverse],
        "shape_corrected": np.array([lessons.shapes.get((shape, True), 0) for shape in shapes])[inverse],
        "told_own": told(lessons, evidence, np.arange(size), suspects.values),
    }
    return features | {"told_best": evidence.of_best(told(lessons, evidence, evidence.cells, evidence.truths))}


def told(lessons: Lessons, evidence: Evidence, cells: Ints, values: Ints) -> Floats:
    """How firmly checked rows with the same keys as these cells speak for these values, or against them."""
    context, total = evidence.suspects.context, np.zeros(len(cells))
    for groups, truths, positions in zip(context.groups, lessons.told, context.positions, strict=True):
        truth = truths[positions[cells]]
        total += np.where(truth == values, 1, -1) * (truth >= 0) * groups.purity
    return total
