"""Make dirty/clean pairs from CSV files that the prior never saw, for the judge.

    uv run --group training python -m benchmarks.fresh_pairs OUTPUT TABLE.csv ...

The errors come from the training script's own spoiler, so these pairs test new tables, not new kinds of error.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from training.spoil import spoil
from training.tables import Corpus

MOST_ROWS = 3_000
LEAST_ERRORS = 0.005


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("tables", type=Path, nargs="+")
    args = parser.parse_args()
    frames = [pl.read_csv(path, infer_schema=False, n_rows=MOST_ROWS).fill_null("") for path in args.tables]
    corpus, rng = Corpus([frame.to_numpy().astype(object) for frame in frames]), np.random.default_rng(2**40)
    for path, frame, clean in zip(args.tables, frames, corpus.tables, strict=True):
        while ((dirty := spoil(clean, corpus, rng)) != clean).mean() < LEAST_ERRORS:
            pass
        (folder := args.output / path.stem).mkdir(parents=True, exist_ok=True)
        frame.write_csv(folder / "clean.csv")
        pl.DataFrame(dirty.tolist(), frame.schema, orient="row").write_csv(folder / "dirty.csv")


if __name__ == "__main__":
    main()
