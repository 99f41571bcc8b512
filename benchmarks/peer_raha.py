# /// script
# requires-python = ">=3.10,<3.12"
# dependencies = ["raha==1.26", "pandas<2.1", "numpy<2", "scikit-learn<1.4", "scipy<1.12"]
# ///
"""Run the peer, Raha then Baran from PyPI, on one dirty/clean pair with its default settings.

    uv run benchmarks/peer_raha.py PAIR_FOLDER OUT.json [--rows 20] [--seed 0]

It picks its own rows to label and both stages share them. `judge.py --saved OUT.json` scores the result.
The pins are needed: raha 1.26 calls DataFrame.applymap, which pandas 3 removed.
"""

import argparse
import json
import random
import time
from pathlib import Path

import numpy as np
import raha


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pair", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rows", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    random.seed(args.seed)
    np.random.seed(args.seed)

    detector, corrector = raha.Detection(), raha.Correction()
    for stage in (detector, corrector):
        stage.SAVE_RESULTS = False
        stage.LABELING_BUDGET = args.rows

    start = time.perf_counter()
    data = detector.initialize_dataset(
        {"name": args.pair.name, "path": str(args.pair / "dirty.csv"), "clean_path": str(args.pair / "clean.csv")}
    )
    for step in (detector.run_strategies, detector.generate_features, detector.build_clusters):
        step(data)
    while len(data.labeled_tuples) < args.rows:
        detector.sample_tuple(data)
        detector.label_with_ground_truth(data)
    detector.propagate_labels(data)
    detector.predict_labels(data)
    detected = time.perf_counter()

    corrector.initialize_dataset(data)
    corrector.initialize_models(data)
    for row in list(data.labeled_tuples):
        data.sampled_tuple = row
        corrector.update_models(data)
        corrector.predict_corrections(data)  # after every label, as its own loop does: corrections accumulate
    done = time.perf_counter()

    answer = {
        "pair": args.pair.name,
        "labelled": [int(row) for row in data.labeled_tuples],
        "flagged": [[int(row), int(column)] for row, column in data.detected_cells],
        "repairs": [[int(row), int(column), value] for (row, column), value in data.corrected_cells.items()],
        "detect_seconds": detected - start,
        "seconds": done - start,
    }
    args.out.write_text(json.dumps(answer))


if __name__ == "__main__":
    main()
