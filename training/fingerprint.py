"""The features of a fixed table, as they were when the shipped forests were trained.

A test compares them with today's. If they differ, the forests read numbers that they were not trained on.
"""

import json
import random
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from cellmend.profile.table import Profile
from cellmend.profile.table_counts import count
from cellmend.statistics.prior import second_features
from cellmend.statistics.rates import Rates
from cellmend.statistics.study import study
from cellmend.table import Label, Table

FINGERPRINT = Path(__file__).with_name("fingerprint.json")
TOWNS = ("Birmingham", "Knoxville", "Madison", "Missoula", "Albuquerque", "Sacramento", "Santa Fe", "Des Moines")
ROWS, CHECKED_ROWS, SPOILED_CELLS = 400, 30, 200


def fingerprint() -> dict[str, float]:
    """The mean of each feature, on a scale that large values do not swamp."""
    rng = random.Random(0)
    clean = []
    for row in range(ROWS):
        town, day = rng.randrange(len(TOWNS)), date.fromordinal(739_000 + row // 4)
        amount = f"{rng.lognormvariate(4, 0.5):,.2f}"
        clean.append([f"{35233 + 811 * town}", TOWNS[town], f"{row} Market Street, {TOWNS[town]}", amount, str(day)])
    dirty = [list(row) for row in clean]
    for _ in range(SPOILED_CELLS):
        row, column = rng.randrange(ROWS), rng.randrange(len(clean[0]))
        text, at = clean[row][column], rng.randrange(len(clean[row][column]))
        slips = (text[:at] + "x" + text[at + 1 :], text[:at] + text[at + 1 :], "", "n/a", rng.choice(clean)[column])
        dirty[row][column] = rng.choice([*slips, f"${text}", text + "00", clean[row][column - 1]])
    table = Table.from_frame(pl.DataFrame(dirty, list("abcde"), orient="row"))
    labels = tuple(Label(r, c, dirty[r][c], clean[r][c]) for r in range(CHECKED_ROWS) for c in range(len(clean[0])))
    state, examined = study(Profile.of(count(lambda: [table])), labels, table.take(np.arange(CHECKED_ROWS)))
    first = np.linspace(0, 1, examined.starts[-1])
    features = second_features(examined, first, Rates.of(examined, first, state.label_index), state.label_index)
    return {name: round(float(np.arcsinh(np.nan_to_num(each, nan=-1)).mean()), 5) for name, each in features.items()}


def write_fingerprint() -> None:
    FINGERPRINT.write_text(json.dumps(fingerprint(), indent=0, sort_keys=True) + "\n")
