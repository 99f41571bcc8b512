"""Measure how often the statistics' corrections are right in a column that is full of slips.

    python -m training.corrections CORPUS

The forests do not see that a value is malformed, so they are less sure of these cells than they could be.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from cellmend.detect.calibration import Outcomes
from cellmend.profile.table import Profile
from cellmend.profile.table_counts import count
from cellmend.statistics.change import correction_grade
from cellmend.statistics.model import Statistics
from cellmend.statistics.suggest import STATISTICS
from cellmend.table import Table
from training.exceptions import with_exceptions
from training.reliability import write_measured
from training.spoil import spoil
from training.tables import Corpus

# The forests are trained on lower seeds.
SEEDS = range(1_000_000, 1_000_500)
MOST_ROWS = 3_000
# The cells of one column count as at most this many, so that a large table does not outweigh the rest.
MOST_VOTES = 10


def measure_corrections(corpus: Corpus) -> dict[str, Outcomes]:
    outcomes: dict[str, Outcomes] = defaultdict(Outcomes)
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        clean = with_exceptions(corpus.draw(rng)[:MOST_ROWS], rng)
        dirty = spoil(clean, corpus, rng)
        table = Table.from_frame(pl.DataFrame({str(at): column.tolist() for at, column in enumerate(dirty.T)}))
        learned = Statistics.learn(Profile.of(count(lambda table=table: [table], seed)), (), table.take(np.arange(0)))
        found = replace(learned, state=replace(learned.state, corrections={})).predict(table, True, ())
        votes = defaultdict(list)
        for row, column, suggestion, confidence in found.filter(change="correction")[
            "row", "column", "suggestion", "confidence"
        ].rows():
            if column in learned.state.slips:
                truth = clean[row, column]
                votes[column, correction_grade(confidence)].append((dirty[row, column] != truth, suggestion == truth))
        for (_, grade), cells in votes.items():
            for wrong, right in cells:
                outcomes[grade] = outcomes[grade].plus(wrong, right, min(MOST_VOTES / len(cells), 1))
    return dict(sorted(outcomes.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds the tables of corpus.json")
    write_measured(STATISTICS, measure_corrections(Corpus.read(parser.parse_args().corpus)))
