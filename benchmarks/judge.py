"""Score a cleaner against the truth, the same way for cellmend and for its peers.

    python benchmarks/judge.py DATA/pairs/*                  # 20 checked rows
    python benchmarks/judge.py --rows 0 DATA/pairs/*         # no labels
    python benchmarks/judge.py --rows 0 DATA/published/*     # harm to correct tables
    python benchmarks/judge.py --rows 0 --answers 10 PAIR              # ten fixes accepted or rejected
    python benchmarks/judge.py --saved raha.json PAIR                  # a peer's saved answer

A table is a folder with dirty.csv and clean.csv, or one CSV file that counts as its own truth.

The judge plays the user: it asks `cellmend.sample` which rows to check, five at a time, answers with the
true rows, and calls `cellmend.clean` with default settings. Checked rows are left out of every score.
With --answers it then takes the open fixes in the order given, five at a time, looks at up to ten random cells
of each, and accepts the fix if nine in ten are right.
Values are compared after HTML unescaping and whitespace folding, as the peers read them; a cell that
differs from the truth in nothing else is not scored, nor is one that natural.json lists as really wrong.

    detect_*     the findings against the wrong cells
    suggest_f1   repair F1 if every suggestion were accepted: the figure that papers report
    applied_p    the share of the cells changed by default that now hold the true value
    applied_r    the share of the wrong cells that were put right by default
    broke        correct cells that were overwritten
    respaced     correct cells changed in spacing, escaping or case alone, which the truth often leaves uneven
    miscalib     mean gap between a suggestion's confidence and how often such suggestions are right
    alarm_pct    correct cells that were flagged, per 100 cells
"""

import argparse
import csv
import html
import json
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

Rows = list[list[str]]
Answer = dict[str, Any]
Cells = set[tuple[int, int]]
BATCH = 5


def read(path: Path) -> tuple[list[str], Rows]:
    csv.field_size_limit(1 << 30)
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    return header, rows


def fold(value: str | None) -> str:
    return " ".join(html.unescape(value or "").split())


def disguise(header: list[str], dirty: Rows, clean: Rows, seed: int) -> tuple[list[str], Rows, Rows]:
    """Shuffle rows and columns and drop the names: a general method scores about the same."""
    rng = random.Random(seed)
    rows, columns = rng.sample(range(len(dirty)), len(dirty)), rng.sample(range(len(header)), len(header))
    dirty, clean = ([[table[r][c] for c in columns] for r in rows] for table in (dirty, clean))
    return [f"field_{i}" for i in range(len(header))], dirty, clean


def really_wrong(table: Path, header: list[str], rows: Rows) -> Cells:
    """The cells of a published table that the natural.json beside its folder lists."""
    listing = table.resolve().parent.parent / "natural.json"
    errors = json.loads(listing.read_text(encoding="utf-8")) if listing.exists() else []
    values = {(e["column"], e["value"]) for e in errors if e["table"] == f"{table.parent.name}/{table.name}"}
    return {
        (r, c) for r, row in enumerate(rows) for c, cell in enumerate(zip(header, row, strict=False)) if cell in values
    }


def answer_fixes(
    clean: Callable[..., Any], is_true: Callable[[int, str, str], bool], budget: int, seed: int = 0
) -> Any:
    """The result after the user has accepted or rejected `budget` fixes."""
    said: dict[str, list[str]] = {"accept": [], "reject": []}
    result = clean()
    for asked in range(0, budget, BATCH):
        for fix in result.fixes.filter(status="open")["id"][: min(BATCH, budget - asked)]:
            cells = result.findings.filter(fix=fix).select("row", "column", "suggestion").rows()
            seen = random.Random(seed).sample(cells, min(10, len(cells)))
            said["accept" if sum(is_true(*cell) for cell in seen) >= 0.9 * len(seen) else "reject"].append(fix)
        result = clean(**said)
    return result


def ask_cellmend(
    header: list[str], dirty: Rows, clean: Rows, given: list[int], budget: int, answers: int, seed: int, **options: Any
) -> Answer:
    import cellmend

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows([header, *dirty])

        start = time.perf_counter()
        labels = {row: dict(zip(header, clean[row], strict=True)) for row in given}
        for asked in range(len(given), budget, BATCH):
            wanted = min(BATCH, budget - asked)
            for row in cellmend.sample(path, n=wanted, labels=labels, seed=seed)[:wanted]:
                labels[row] = dict(zip(header, clean[row], strict=True))
        result = answer_fixes(
            lambda **said: cellmend.clean(path, labels=labels, seed=seed, **options, **said),
            lambda row, column, value: fold(value) == fold(clean[row][header.index(column)]),
            answers,
            seed,
        )
        table, findings = result.table, result.findings
        seconds = time.perf_counter() - start

    if table.shape != (len(dirty), len(header)):
        raise SystemExit(f"the cleaned table is {table.shape}, the input {(len(dirty), len(header))}")
    found = [
        (row, header.index(column), value, confidence)
        for row, column, value, confidence in findings.select("row", "column", "suggestion", "confidence").iter_rows()
    ]
    return {
        "labelled": list(labels),
        "flagged": [finding[:2] for finding in found],
        "suggestions": [finding for finding in found if finding[2] is not None],
        "repairs": [
            (r, c, value)
            for r, row in enumerate(table.iter_rows())
            for c, value in enumerate(row)
            if (value or "") != dirty[r][c]
        ],
        "seconds": seconds,
    }


def miscalibration(outcomes: list[tuple[float, bool]]) -> float:
    gaps: dict[int, float] = defaultdict(float)
    for confidence, right in outcomes:
        gaps[min(int(10 * confidence), 9)] += confidence - right
    return sum(map(abs, gaps.values())) / max(len(outcomes), 1)


def score(answer: Answer, dirty: Rows, clean: Rows, exempt: Cells | None = None) -> dict[str, float]:
    labelled = set(answer["labelled"])
    suggestions = answer.get("suggestions") or [(*repair, 1.0) for repair in answer["repairs"]]
    differing = {(r, c) for r, row in enumerate(dirty) for c, value in enumerate(row) if value != clean[r][c]}
    unscored = {(r, c) for r, c in differing if fold(dirty[r][c]) == fold(clean[r][c])} | (exempt or set())
    evened = {(r, c) for r, c, value, _ in suggestions if fold(value).casefold() == fold(dirty[r][c]).casefold()}
    evened -= differing

    def counts(row: int, column: int) -> bool:
        return row not in labelled and (row, column) not in unscored

    def is_true(row: int, column: int, value: str | None) -> bool:
        return fold(value) == fold(clean[row][column])

    def edits(rows: list[Any]) -> dict[tuple[int, int], list[Any]]:
        changes = {(r, c): rest for r, c, *rest in rows if counts(r, c) and fold(rest[0]) != fold(dirty[r][c])}
        return {cell: rest for cell, rest in changes.items() if cell not in evened}

    errors = {cell for cell in differing if counts(*cell)}
    flagged = {(r, c) for r, c in answer["flagged"] if counts(r, c)} - evened
    changed = edits(answer["repairs"])
    suggested = edits(suggestions)
    outcomes = [(confidence, is_true(*cell, value)) for cell, (value, confidence) in suggested.items()]
    found = len(flagged & errors)
    fixed = sum(is_true(*cell, value) for cell, (value,) in changed.items())
    cells = max((len(dirty) - len(labelled)) * len(dirty[0]), 1)
    return {
        "cells": cells,
        "errors": len(errors),
        "detect_p": found / len(flagged) if flagged else 1.0,
        "detect_r": found / max(len(errors), 1),
        "detect_f1": 2 * found / max(len(flagged) + len(errors), 1),
        "suggest_f1": 2 * sum(right for _, right in outcomes) / max(len(suggested) + len(errors), 1),
        "applied_p": fixed / len(changed) if changed else 1.0,
        "applied_r": fixed / max(len(errors), 1),
        "fixed": fixed,
        "broke": len(changed.keys() - errors),
        "respaced": sum(counts(r, c) for r, c, _ in answer["repairs"]) - len(changed),
        "miscalib": miscalibration(outcomes),
        "alarm_pct": 100 * (len(flagged) - found) / cells,
        "seconds": answer["seconds"],
    }


def judge(table: Path, args: argparse.Namespace, seed: int) -> dict[str, float]:
    header, clean = read(table / "clean.csv" if table.is_dir() else table)
    dirty = read(table / "dirty.csv")[1] if table.is_dir() else clean
    if args.saved:
        return score(json.loads(args.saved.read_text()), dirty, clean)
    if args.disguise:
        header, dirty, clean = disguise(header, dirty, clean, seed)
    options = {"model": args.model} if args.model else {}
    if args.rules and (table / "constraints.txt").exists():
        options["rules"] = table / "constraints.txt"
    given = random.Random(seed).sample(range(len(dirty)), args.rows) if args.random else []
    answer = ask_cellmend(header, dirty, clean, given, args.rows, args.answers, seed, **options)
    return score(answer, dirty, clean, really_wrong(table, header, dirty))


def line(name: str, cells: list[Any]) -> str:
    shown = (f"{c:.3f}" if isinstance(c, float) and c < 100 else c if isinstance(c, str) else round(c) for c in cells)
    return f"{name[:20]:20}" + "".join(f"{cell:>11}" for cell in shown)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, default=20, help="rows that the user checks")
    parser.add_argument("--answers", type=int, default=0, help="fixes that the user then accepts or rejects")
    parser.add_argument("--random", action="store_true", help="check random rows instead of asking cellmend.sample")
    parser.add_argument("--seeds", type=int, default=1, help="report the mean over this many seeds")
    parser.add_argument("--model", help="a model other than the default")
    exclusive = parser.add_mutually_exclusive_group()
    exclusive.add_argument("--rules", action="store_true", help="pass the pair's constraints.txt, where it has one")
    exclusive.add_argument("--disguise", action="store_true", help=disguise.__doc__)
    exclusive.add_argument("--saved", type=Path, help="score this saved answer instead of running cellmend")
    parser.add_argument("--json", type=Path, help="also write the scores here")
    args = parser.parse_args()

    scores: dict[str, dict[str, float]] = {}
    for table in args.tables:
        runs = [judge(table, args, seed) for seed in range(args.seeds)]
        mean = {key: statistics.mean(run[key] for run in runs) for key in runs[0]}
        if not scores:
            print(line("table", list(mean)))
        name = table.parent.name if table.name == "clean.csv" else table.stem
        scores[name] = mean
        print(line(name, list(mean.values())), flush=True)
    if len(scores) > 1:
        print(line("mean", [statistics.fmean(s[key] for s in scores.values()) for key in mean]))
    if args.json:
        args.json.write_text(json.dumps(scores, indent=1))


if __name__ == "__main__":
    main()
