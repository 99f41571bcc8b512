import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from cellmend.ml import BoostClean

SLOW_DETECTORS = ("outlier", "word2vec", "cellmend")


@pytest.fixture(scope="session")
def patients():
    """Make rows whose class follows from insulin and ward."""

    def make(size=600, seed=0):
        draws = np.random.default_rng(seed)
        ward = draws.choice(["cardiology", "oncology", "maternity"], size)
        rows = pd.DataFrame({"insulin": draws.normal(120, 25, size).round(), "age": draws.integers(20, 90, size)})
        risk = (rows.insulin - 125) / 25 + 0.6 * (ward == "oncology") + draws.normal(0, 0.3, size)
        return rows.assign(ward=ward), pd.Series(np.where(risk > 0, "ill", "well"), name="state")

    return make


@pytest.fixture(scope="session")
def coded(patients):
    """Make such rows with -999 in a tenth of the insulin cells, which ruins a linear model."""

    def make(size=600, seed=0):
        rows, labels = patients(size, seed)
        rows.loc[::10, "insulin"] = -999
        return rows, labels

    return make


@pytest.fixture(scope="session")
def quick():
    """Make a BoostClean with a quick classifier and without the slow detectors."""

    def make(estimator=None, **settings):
        settings = {"skip": SLOW_DETECTORS, "n_jobs": 1, **settings}
        return BoostClean(LogisticRegression() if estimator is None else estimator, **settings)

    return make
