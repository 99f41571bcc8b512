"""Compare detectors on tables whose truth is known, with no labels.

python -m benchmarks.boostclean.detectors PAIRS_FOLDER
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import chi2
from sklearn.covariance import MinCovDet
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.boostclean.tables import markdown
from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors import DETECTORS
from cellmend.ml.encoding import Encoder

ROWS = 5000
# One-hot columns make the covariance singular, so MCD works on this many principal components.
COMPONENTS = 10
PAPER = ("outlier", "missing", "type", "word2vec")
UNIONS = {
    "BC-Q (outlier)": PAPER[:1],
    "BC-Q,MV (and missing, type)": PAPER[:3],
    "BC-all (and word2vec)": PAPER,
    "code, unit, spelling and type": ("code", "unit", "spelling", "type"),
}


def mcd(matrix):
    components = PCA(min(COMPONENTS, matrix.shape[1]), random_state=0).fit_transform(matrix.astype(float))
    return MinCovDet(random_state=0).fit(components).mahalanobis(components) > chi2.ppf(0.975, components.shape[1])


def isolation_forest(matrix):
    return IsolationForest(contamination=0.1, random_state=0).fit_predict(matrix) < 0


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def compare(pair: Path):
    """For each method: its flags, by row or by cell, and its seconds of CPU. Then the wrong cells."""
    dirty, clean = (
        pd.read_csv(pair / name, dtype=str, keep_default_na=False, nrows=ROWS) for name in ("dirty.csv", "clean.csv")
    )
    data = Dataset.learn(dirty, np.arange(len(dirty)) % 2)
    matrix = Encoder.learn(data)(data)
    parts = {
        detector.name: timed(lambda each: each.fit(data, 0)(data).part(each.name).flags[:, :-1], detector)
        for detector in DETECTORS
        if not detector.reads_labels
    }
    methods = {
        "flag everything": (np.ones(dirty.shape, dtype=bool), 0),
        "MCD": timed(mcd, matrix),
        "isolation forest": timed(isolation_forest, matrix),
    }
    for name, members in UNIONS.items():
        flags, seconds = zip(*(parts[member] for member in members), strict=True)
        methods[name] = np.any(flags, axis=0), sum(seconds)
    methods |= {f"`{name}` alone": part for name, part in parts.items() if name != "outlier"}
    return methods, dirty.to_numpy() != clean.to_numpy()


def scores(wrong, flags):
    return precision_recall_fscore_support(wrong.ravel(), flags.ravel(), average="binary", zero_division=np.nan)[:3]


def main():
    results = {}
    for pair in sorted(path.parent for path in Path(sys.argv[1]).glob("*/dirty.csv")):
        methods, wrong = compare(pair)
        for name, (flags, seconds) in methods.items():
            by_row = scores(wrong.any(axis=1), flags.reshape(len(wrong), -1).any(axis=1))
            by_cell = scores(wrong, flags) if flags.ndim == 2 else [np.nan] * 3
            results.setdefault(name, []).append([*by_row, *by_cell, seconds])
    lines = [
        [name, *("" if np.isnan(mean) else f"{mean:.2f}" for mean in pd.DataFrame(runs).mean())]
        for name, runs in results.items()
    ]
    print(markdown(["Detector", "Row P", "Row R", "Row F1", "Cell P", "Cell R", "Cell F1", "CPU seconds"], lines))


if __name__ == "__main__":
    main()
