"""The user's labels for one column, indexed by value, by shape and by the groups of its dependencies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.candidates.context import Keys
from cellmend.profile.letters import Letters
from cellmend.profile.table import Profile
from cellmend.table import Ints, Label, Labels, Table


@dataclass(frozen=True, eq=False)
class LabelIndex:
    """`group_labels` gives, for each dependency and group, the id of the truth that the user saw there, or -1."""

    labels: Labels
    corrections: dict[str, str]
    values: Counter[tuple[str, bool]]
    shapes: Counter[tuple[int, bool]]
    truths: Counter[str]
    group_labels: tuple[Ints, ...]

    @classmethod
    def of(cls, profile: Profile, position: int, labels: Labels, checked: Table, keys: Keys) -> Self:
        rows = _rows(checked, labels)
        truths = profile.columns[position].vocabulary.ids(label.truth for label in labels)
        known = truths < len(profile.columns[position].vocabulary.texts)
        group_labels = []
        for groups in profile.groups[position]:
            by_group = np.full(len(groups.rows), -1, np.int32)
            by_group[keys.of(groups)[rows[known]]] = truths[known]
            by_group[-1] = -1
            group_labels.append(by_group)
        shapes = Letters.of([label.value for label in labels]).shapes().tolist() if labels else []
        return cls(
            labels,
            {label.value: label.truth for label in labels if label.wrong},
            Counter((label.value, label.wrong) for label in labels),
            Counter(zip(shapes, (label.wrong for label in labels), strict=True)),
            Counter(label.truth for label in labels),
            tuple(group_labels),
        )


def index_labels(profile: Profile, labels: Labels, checked: Table) -> tuple[LabelIndex, ...]:
    by_column: list[list[Label]] = [[] for _ in profile.columns]
    for label in labels:
        by_column[label.column].append(label)
    ids = profile.table_counts.encode(checked)
    # A checked row belongs to the group of its true key.
    for column, held, own in zip(profile.columns, ids, by_column, strict=True):
        held[_rows(checked, own)] = column.vocabulary.ids(label.truth for label in own)
    keys = Keys(profile, ids)
    return tuple(LabelIndex.of(profile, at, tuple(each), checked, keys) for at, each in enumerate(by_column))


def _rows(checked: Table, labels: Sequence[Label]) -> Ints:
    return checked.positions(np.array([label.row for label in labels], np.int64))
