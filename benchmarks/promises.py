"""Check, against the truth of some pairs, what the summary says and what a second run or a mistaken label does.

    uv run python -m benchmarks.promises DATA/pairs/*

wrong, said     applied changes that are not the truth, and how many the summary expects
left, said      listed cells that are wrong in the output, and how many the summary expects
again           cells changed by a second run over the output, per 100 changed by the first
spread          further correct cells overwritten when one of 20 checked rows has one cell "corrected" wrongly
"""

import argparse
import random
from pathlib import Path

import polars as pl

import cellmend
from benchmarks.judge import line


def measure(pair: Path, rows: int) -> list[float]:
    dirty, clean = (pl.read_csv(pair / f"{name}.csv", infer_schema=False).fill_null("") for name in ("dirty", "clean"))
    before, truth = dirty.to_numpy(), clean.to_numpy()
    checked = {row: clean.row(row, named=True) for row in cellmend.sample(dirty, n=20)}
    result = cellmend.clean(dirty, labels=checked if rows else None)
    after, outlook = result.table.fill_null("").to_numpy(), result.outlook
    again = cellmend.clean(result.table, labels=checked if rows else None).outlook.changed
    figures = [int(((after != before) & (after != truth)).sum()), round(outlook.expected_wrong)]
    listed = result.findings["row"].to_list(), [dirty.columns.index(name) for name in result.findings["column"]]
    left = int((after != truth)[listed].sum())
    figures += [left, round(outlook.expected_remaining), 100 * again / max(outlook.changed, 1)]
    if rows:
        rng = random.Random(0)
        row, column = rng.choice([(r, c) for r in checked for c in clean.columns if clean[c].n_unique() > 1])
        checked[row][column] = rng.choice([text for text in clean[column] if text != checked[row][column]])
        misled = cellmend.clean(dirty, labels=checked).table.fill_null("").to_numpy()
        harmed = (misled != before) & (before == truth) & (after == truth)
        harmed[row] = False
        figures.append(int(harmed.sum()))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, choices=(0, 20), default=20)
    args = parser.parse_args()
    print(line("table", ["wrong", "said", "left", "said", "again", "spread"]))
    for pair in args.pairs:
        print(line(pair.name, measure(pair, args.rows)), flush=True)


if __name__ == "__main__":
    main()
