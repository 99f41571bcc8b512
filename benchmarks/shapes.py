"""Write four tables of shapes that are hard on a cleaner, for measuring time and memory.

python benchmarks/shapes.py FOLDER [--scale 0.1]
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl


def words(count: int, length: int, rng: np.random.Generator) -> pl.Series:
    return pl.Series(rng.integers(97, 123, (count, length), np.uint8).view(f"S{length}").ravel()).cast(pl.String)


def shapes(scale: float, rng: np.random.Generator) -> dict[str, pl.DataFrame]:
    def drawn(values: int, rows: int) -> pl.Series:
        return words(values, 7, rng).gather(rng.zipf(1.3, rows) % values)

    few, many = int(10_000 * scale), int(1_000_000 * scale)
    return {
        "500 columns": pl.DataFrame({f"c{at}": drawn(5 + at, few) for at in range(500)}),
        "distinct strings": pl.DataFrame({"name": words(many, 12, rng), "kind": drawn(20, many)}),
        "long text": pl.DataFrame({"text": drawn(5000, 200 * few).reshape((few, 200)), "kind": drawn(20, few)})
        .with_columns(pl.col("text").arr.join(" ")),
        "one value in 99%": pl.DataFrame(
            {f"c{at}": drawn(200, many).scatter(np.flatnonzero(rng.random(many) < 0.99), "none") for at in range(5)}
        ),
    }  # fmt: skip


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="of the number of rows")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, table in shapes(args.scale, np.random.default_rng(0)).items():
        table.write_csv(args.folder / f"{name}.csv")
