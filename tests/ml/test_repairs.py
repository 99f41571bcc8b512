import numpy as np
import pandas as pd
import pytest

from cellmend.ml.dataset import UNKNOWN, Dataset
from cellmend.ml.library import Library
from cellmend.ml.recipes import Recipe, RepairStep

ROWS = pd.DataFrame({"size": [1, 1, 1, 2, 3, 4, 5, 6, 22, None], "colour": ["?", *["red"] * 5, *["blue"] * 4]})
LABELS = ["no"] * 3 + ["yes"] * 7


def mend(*names, stage, rows=ROWS, labels=LABELS, **settings):
    library = Library.of(skip=["outlier", "word2vec", "cellmend"])
    detected = library.fit(Dataset.learn(rows, labels), 0, 1)
    steps = [RepairStep((library.detectors["missing"],), library.repairs[name], **settings) for name in names]
    given = detected.labelled if stage == "training" else detected.unlabelled
    return Recipe.fit(steps, detected.labelled).apply(given, stage)


@pytest.mark.parametrize("stage", ["training", "prediction"])
@pytest.mark.parametrize(("repair", "value"), [("mean", 5), ("median", 3), ("mode", 1)])
def test_fills_come_from_the_unflagged_cells(stage, repair, value):
    assert mend(repair, stage=stage).frame().equals(ROWS.fillna(value).replace("?", "red"))


def test_a_step_keeps_to_its_column():
    assert mend("mode", stage="training", column=1).frame().equals(ROWS.replace("?", "red"))


def test_a_late_step_leaves_training_rows_alone():
    assert mend("mode", stage="training", late=True).frame().equals(ROWS)
    assert mend("mode", stage="prediction", late=True).numbers[9, 0] == 1


def test_the_first_step_to_mend_a_cell_keeps_it():
    assert mend("mean", "mode", stage="prediction").numbers[9, 0] == 5


def test_discarding_is_for_training_and_the_default_for_prediction():
    assert np.flatnonzero(mend("discard", "default", stage="training").labels == UNKNOWN).tolist() == [0, 9]
    assert mend("discard", "default", stage="prediction").labels.tolist() == [1, *[UNKNOWN] * 8, 1]


def test_a_cell_is_predicted_from_its_row():
    height = np.arange(300.0)
    rows = pd.DataFrame({"height": height, "double": 2 * height, "band": np.where(height > 150, "tall", "short")})
    rows.loc[250, "double"], rows.loc[20, "band"] = np.nan, None
    mended = mend("predicted", stage="prediction", rows=rows, labels=[0, 1] * 150).frame()
    assert mended.double[250] == pytest.approx(500, rel=0.05)
    assert mended.band[20] == "short"
