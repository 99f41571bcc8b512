"""What the user's labels say of each suspect: of its value, its shape and its groups."""

import numpy as np

from cellmend.detect.evidence.weighing import Evidence
from cellmend.detect.label_index import LabelIndex
from cellmend.profile.near import pick
from cellmend.profile.traits import Features
from cellmend.table import Floats, Ints


def label_features(lessons: LabelIndex, evidence: Evidence, values: Ints, inverse: Ints) -> Features:
    """`values[inverse]` are the suspects' values."""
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


def told(lessons: LabelIndex, evidence: Evidence, cells: Ints, values: Ints) -> Floats:
    """How firmly checked rows with the same keys as these cells speak for these values, or against them."""
    context, total = evidence.suspects.context, np.zeros(len(cells))
    if not lessons.labels:
        return total
    for groups, truths, positions in zip(context.groups, lessons.told, context.positions, strict=True):
        truth = truths[positions[cells]]
        total += np.where(truth == values, 1, -1) * (truth >= 0) * groups.purity
    return total
