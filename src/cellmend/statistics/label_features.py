"""What the user's labels say of each suspect: of its value, its shape and its groups."""

import numpy as np

from cellmend.profile.near import pick
from cellmend.profile.traits import Features
from cellmend.statistics.label_index import LabelIndex
from cellmend.statistics.weighing import Evidence
from cellmend.table import Floats, Ints


def label_features(label_index: LabelIndex, evidence: Evidence, values: Ints, inverse: Ints) -> Features:
    """`values[inverse]` are the suspects' values."""
    suspects, size = evidence.suspects, len(inverse)
    texts, shapes = pick(suspects.described.texts, values), suspects.described.shapes[values].tolist()
    wrong = sum(label.wrong for label in label_index.labels)
    features = {
        "corrected_share": np.full(size, wrong / len(label_index.labels) if label_index.labels else np.nan),
        "value_confirmed": np.array([label_index.truths.get(text, 0) for text in texts])[inverse],
        "value_corrected": np.array([label_index.values.get((text, True), 0) for text in texts])[inverse],
        "shape_confirmed": np.array([label_index.shapes.get((shape, False), 0) for shape in shapes])[inverse],
        "shape_corrected": np.array([label_index.shapes.get((shape, True), 0) for shape in shapes])[inverse],
        "group_labels_value": group_labels(label_index, evidence, np.arange(size), suspects.values),
    }
    return features | {
        "group_labels_candidate": evidence.of_best(group_labels(label_index, evidence, evidence.cells, evidence.truths))
    }


def group_labels(label_index: LabelIndex, evidence: Evidence, cells: Ints, values: Ints) -> Floats:
    """How firmly checked rows with the same keys as these cells speak for these values, or against them."""
    context, total = evidence.suspects.context, np.zeros(len(cells))
    if not label_index.labels:
        return total
    for groups, truths, positions in zip(context.groups, label_index.group_labels, context.positions, strict=True):
        truth = truths[positions[cells]]
        total += np.where(truth == values, 1, -1) * (truth >= 0) * groups.purity
    return total
