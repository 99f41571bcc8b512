"""Train the prior on spoiled copies of the tables in corpus.json, and write it into the package."""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from cellmend.statistics.forest import Forest
from cellmend.statistics.prior import SHIPPED, Prior
from training.examples import Examples, play_all
from training.fingerprint import write_fingerprint
from training.forests import fit_forest

# (trees, depth). The first forest scores every suspect, so it is the smallest.
FIRST, SECOND, RANKER = (140, 6), (600, 7), (350, 7)
# The first forest's share of the tables. The others learn on fresh ones, where it errs as it will in use.
FIRST_SHARE = 0.22


def gather(folder: Path, seeds: range, first: Forest | None, jobs: int) -> list[tuple[Examples, ...]]:
    """For each forest to be trained, the examples of every table. The result does not depend on `jobs`."""
    step = -(-len(seeds) // jobs)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        parts = pool.map(partial(play_all, folder, first), [seeds[at : at + step] for at in range(0, len(seeds), step)])
        return list(zip(*(examples for part in parts for examples in part), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds those tables")
    parser.add_argument("--tables", type=int, default=5000, help="how many spoiled tables to learn from")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    args = parser.parse_args()

    split = int(FIRST_SHARE * args.tables)
    (early,) = gather(args.corpus, range(split), None, args.jobs)
    first = fit_forest(early, *FIRST, args.jobs)
    print("trained the first forest", flush=True)
    cells, candidates = gather(args.corpus, range(split, args.tables), first, args.jobs)
    Prior(first, fit_forest(cells, *SECOND, args.jobs), fit_forest(candidates, *RANKER, args.jobs)).save(args.output)
    if args.output == SHIPPED:
        write_fingerprint()


if __name__ == "__main__":
    main()
