"""Score cellmend, with no labels, on real columns in which people marked the spellings of one thing.

    python benchmarks/categories.py DATA/categories.json
    python benchmarks/categories.py DATA/categories.json --peer    # OpenRefine's default method

Each column becomes a table of one column, scaled down to about 20,000 rows. Two spellings are merged when they end up
as the same text; which one wins is not scored. Most columns need no merge, and measure harm.

    merged      the share of a column's needed merges that were made, as a mean over the columns that need any
    hard        the same, for the merges that take more than folding case and spaces
    wrong       merges of different things, in all columns; twins in case or spacing alone are not counted
    precision   right merges over right and wrong ones

`suggested` is the result of accepting every suggestion, and `applied` the default output.
"""

import argparse
import json
import random
import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROWS = 20_000
Column = dict[str, Any]
Changes = dict[str, dict[str, str]]


def fold(text: str) -> str:
    return " ".join(text.casefold().split())


def ask_cellmend(column: Column) -> Changes:
    import polars as pl

    import cellmend

    scale = min(ROWS / sum(count for _, count, _ in column["values"]), 1)
    cells = [value for value, count, _ in column["values"] for _ in range(max(round(count * scale), 1))]
    random.Random(0).shuffle(cells)
    found = cellmend.clean(pl.DataFrame({column["column"]: cells})).findings.drop_nulls("suggestion")
    held = Counter(cells)

    def of_most_cells(findings: pl.DataFrame) -> dict[str, str]:
        changes = Counter(findings.select("value", "suggestion").iter_rows())
        return {value: new for (value, new), count in changes.items() if 2 * count > held[value] and new.strip()}

    return {"suggested": of_most_cells(found), "applied": of_most_cells(found.filter("applied"))}


def ask_peer(column: Column) -> Changes:
    """Values collide when they have the same words, whatever their order, case, accents and punctuation."""

    def key(text: str) -> str:
        return " ".join(sorted(set(re.sub(r"[^\w\s]", "", unicodedata.normalize("NFKD", text.lower())).split())))

    return {"suggested": {value: key(value) for value, _, _ in column["values"]}}


def merges(column: Column, changes: dict[str, str]) -> Counter[str]:
    spellings, things = defaultdict(set), defaultdict(dict)
    for value, _, thing in column["values"]:
        spellings[thing].add(value)
        things[changes.get(value, value)][fold(value)] = thing
    counts: Counter[str] = Counter(wrong=sum(len(set(each.values())) - 1 for each in things.values()))
    for values in spellings.values():
        after, folded = {changes.get(value, value) for value in values}, set(map(fold, values))
        counts.update(needed=len(values) - 1, right=len(values) - len(after), hard_needed=len(folded) - 1)
        counts.update(hard_right=max(len(folded) - len(set(map(fold, after))), 0))
    return counts


def score(
    listing: Path, ask: Callable[[Column], Changes] = ask_cellmend, verbose: bool = False
) -> dict[str, dict[str, float]]:
    tallies = defaultdict(list)
    for column in json.loads(listing.read_text(encoding="utf-8")):
        for stage, changes in ask(column).items():
            tallies[stage].append(counts := merges(column, changes))
            if verbose and (counts["needed"] or counts["wrong"]):
                print(
                    f"{column['file']:>4} {column['column'][:30]:30} {stage:10}",
                    f"{counts['right']} of {counts['needed']}, {counts['wrong']} wrong",
                )
    scores = {}
    for stage, columns in tallies.items():
        right, wrong = (sum(counts[key] for counts in columns) for key in ("right", "wrong"))
        scores[stage] = {
            "merged": statistics.fmean(c["right"] / c["needed"] for c in columns if c["needed"]),
            "hard": statistics.fmean(c["hard_right"] / c["hard_needed"] for c in columns if c["hard_needed"]),
            "wrong": wrong,
            "precision": right / max(right + wrong, 1),
        }
    return scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("listing", type=Path)
    parser.add_argument("--peer", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="print each column")
    args = parser.parse_args()
    for stage, figures in score(args.listing, ask_peer if args.peer else ask_cellmend, args.verbose).items():
        print(f"{stage:10}", *(f"{key} {value:.3g}" for key, value in figures.items()))
