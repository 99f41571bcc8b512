import importlib.util

import numpy as np
import polars as pl

from cellmend.statistics.prior import Prior
from tests.tables import shipments


def test_a_forest_learns_from_spoiled_tables_and_survives_saving(tmp_path, absent):
    if not importlib.util.find_spec("catboost"):
        absent("CatBoost", "uv sync --all-extras --group training")
    from training.examples import play
    from training.forests import fit_forest
    from training.tables import Corpus

    corpus = Corpus([pl.DataFrame(shipments(seed=seed)).to_numpy().astype(object) for seed in range(3)])
    *seen, unseen = (
        [examples for seed in range(start, start + 12) for examples in play(corpus, seed, None)] for start in (0, 12)
    )
    forest = fit_forest(seen[0], trees=30, depth=4, threads=1)
    Prior(forest, forest, forest).save(tmp_path / "prior.npz")
    loaded = Prior.load(tmp_path / "prior.npz").second
    scores = np.concatenate([loaded.probabilities(each.features) for each in unseen])
    wrong = np.concatenate([each.targets for each in unseen])
    assert scores[wrong].mean() > scores[~wrong].mean() + 0.3
