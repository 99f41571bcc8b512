"""Does DeepRepair add anything to the default model, and does its network need its training?

    python -m benchmarks.deeprepair DATA/pairs/*
    python -m benchmarks.deeprepair --untrained DATA/pairs/hospital

Each line gives detection F1 / suggestion F1, the share of applied repairs that are right, and the correct cells
overwritten, as the judge defines them.

    fast, deeprepair   each model alone
    + candidates       the default's findings, with DeepRepair's suggestion where that is the more confident
    + scores           the mean of both models' probabilities, with the more confident suggestion
"""

import argparse
import random
import statistics
from pathlib import Path
from unittest.mock import patch

import polars as pl

import cellmend
from benchmarks.judge import Rows, read, score
from cellmend.neural.deeprepair import network

CELL = ["row", "column"]
SHOWN = ("detect_f1", "suggest_f1", "applied_p", "broke")


def blends(fast: pl.DataFrame, deep: pl.DataFrame) -> dict[str, pl.DataFrame]:
    likely, both = pl.col("probability") > 0.5, pl.concat([fast, deep])
    surest = both.sort("confidence", descending=True, nulls_last=True).unique(CELL, keep="first").drop("probability")
    mean = both.group_by(CELL).agg(pl.col("probability").sum() / 2)
    return {
        "fast": fast.filter(likely),
        "deeprepair": deep.filter(likely),
        "+ candidates": surest.join(fast.filter(likely), CELL, "semi"),
        "+ scores": surest.join(mean.filter(likely), CELL, "semi"),
    }


def judged(findings: pl.DataFrame, header: list[str], given: list[int], dirty: Rows, clean: Rows) -> list[float]:
    listed = findings.select(*CELL, "suggestion", "confidence", "applied").rows()
    found = [(row, header.index(name), *rest) for row, name, *rest in listed]
    answer = {
        "labelled": given,
        "flagged": [each[:2] for each in found],
        "suggestions": [each[:4] for each in found if each[2] is not None],
        "repairs": [each[:3] for each in found if each[4]],
        "seconds": 0,
    }
    scores = score(answer, dirty, clean)
    return [scores[name] for name in SHOWN]


def line(name: str, cells: list[list[float]]) -> str:
    return f"| {name} | " + " | ".join(f"{a:.3f} / {b:.3f}, {c:.3f}, {d:.0f}" for a, b, c, d in cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, default=20, help="random rows that the user checks")
    parser.add_argument("--head", type=int, help="use only this many rows of each pair")
    parser.add_argument("--untrained", action="store_true", help="leave the detection network at its random weights")
    args = parser.parse_args()

    table = []
    for pair in args.pairs:
        header, clean = read(pair / "clean.csv")
        dirty, clean = read(pair / "dirty.csv")[1][: args.head], clean[: args.head]
        given = random.Random(0).sample(range(len(dirty)), args.rows)
        labels = {row: dict(zip(header, clean[row], strict=True)) for row in given}
        frame = pl.DataFrame(dirty, header, orient="row")
        with patch.object(network, "STEPS", 0 if args.untrained else network.STEPS):
            results = [cellmend.clean(frame, labels, model=m, min_probability=0.2) for m in ("fast", "deeprepair")]
        blended = blends(*(result.findings for result in results))
        if not table:
            print(f"| pair | {' | '.join(blended)} |\n|---|{'---|' * len(blended)}")
        table.append([judged(findings, header, given, dirty, clean) for findings in blended.values()])
        print(line(pair.name, table[-1]), flush=True)
    print(line("mean", [list(map(statistics.fmean, zip(*runs, strict=True))) for runs in zip(*table, strict=True)]))


if __name__ == "__main__":
    main()
