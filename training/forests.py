"""Fit oblivious trees with CatBoost, and keep only what is needed to score them."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from catboost import CatBoostClassifier, Pool

from cellmend.statistics.features import FEATURES
from cellmend.statistics.forest import Forest
from training.examples import Examples


def fit_forest(examples: Sequence[Examples], trees: int, depth: int, threads: int = -1) -> Forest:
    names = [name for name in FEATURES if name in examples[0].features]
    matrix = np.array([np.concatenate([each.features[name] for each in examples]) for name in names], np.float32).T
    targets = np.concatenate([each.targets for each in examples])
    pool = Pool(matrix, targets.astype(int), weight=np.concatenate([each.weights for each in examples]))
    model = CatBoostClassifier(
        iterations=trees,
        depth=depth,
        learning_rate=min(50 / trees, 0.25),
        l2_leaf_reg=10,
        border_count=32,
        rsm=0.35,
        bootstrap_type="MVS",
        subsample=0.4,
        leaf_estimation_iterations=1,
        random_seed=0,
        thread_count=threads,
        allow_writing_files=False,
        verbose=False,
    ).fit(pool)
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(path := str(Path(folder, "model.json")), format="json")
        saved = json.loads(Path(path).read_text())["oblivious_trees"]

    # A tree that stopped short is filled up with a question that is always answered no.
    never = (0, float("inf"))
    asked = [[(split["float_feature_index"], split["border"]) for split in tree["splits"]] for tree in saved]
    asked = [questions + [never] * (depth - len(questions)) for questions in asked]
    place = {question: at for at, question in enumerate(sorted({q for questions in asked for q in questions}))}
    forest = Forest(
        tuple(names[feature] for feature, _ in place),
        np.array([threshold for _, threshold in place], np.float32),
        np.array([[place[question] for question in questions] for questions in asked], np.int32),
        np.array([np.resize(tree["leaf_values"], 2**depth) for tree in saved], np.float32),
    )
    some = matrix[:2000]
    np.testing.assert_allclose(
        forest.probabilities(dict(zip(names, some.T, strict=True))), model.predict_proba(some)[:, 1], atol=1e-4
    )
    return forest
