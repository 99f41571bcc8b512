"""Rerun the HoloDetect paper's experiments, and print precision / recall / F1 of the seed with the median F1.

    python -m benchmarks.holodetect DATA/pairs/hospital DATA/pairs/soccer --seeds 3 --results holodetect.json

A pair is a folder with dirty.csv, clean.csv and perhaps constraints.txt.
"""

import argparse
import json
import sys
import time
from itertools import product
from pathlib import Path

from benchmarks.holodetect.experiments import EXPERIMENTS
from benchmarks.holodetect.trial import Scores, Trial


def median(runs: list[Scores | None]) -> str:
    done = sorted((run for run in runs if run), key=lambda run: run[2])
    return " / ".join(f"{score:.3f}" for score in done[(len(done) - 1) // 2]) if done else "n/a"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=list(EXPERIMENTS), default=list(EXPERIMENTS))
    parser.add_argument("--results", type=Path, help="keep every run's scores here, and skip those that it holds")
    args = parser.parse_args()

    results = json.loads(args.results.read_text()) if args.results and args.results.exists() else {}
    found: dict[tuple[str, str, Path], list[Scores | None]] = {}
    for seed, pair in product(range(args.seeds), args.pairs):
        trial = Trial(pair, seed)
        for name in args.only:
            for run in EXPERIMENTS[name]:
                if run.key(trial) not in results:
                    results[run.key(trial)] = run.perform(trial)
                    if args.results:
                        args.results.write_text(json.dumps(results, indent=0))
                found.setdefault((name, run.label, pair), []).append(results[run.key(trial)])
            print(f"seed {seed}, {pair.name}, {name}: {time.process_time():.0f} s of CPU so far", file=sys.stderr)

    for name in args.only:
        print(f"\n| {name} | {' | '.join(pair.name for pair in args.pairs)} |\n|---|{'---|' * len(args.pairs)}")
        for run in EXPERIMENTS[name]:
            print(f"| {run.label} | {' | '.join(median(found[name, run.label, pair]) for pair in args.pairs)} |")


if __name__ == "__main__":
    main()
