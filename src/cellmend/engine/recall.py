"""How many errors a model misses: spoil cells that it believes correct with the table's own noise, and judge them."""

import numpy as np
import polars as pl

from cellmend.defaults import MIN_PROBABILITY
from cellmend.detect.predictions import Predictor
from cellmend.noise.augment import augment
from cellmend.noise.policy import Policy
from cellmend.table import Table

# Rows that are spoiled, one cell in each. More would narrow an estimate that is rough for other reasons.
TRIALS = 150
# Of a longer table, about this many cells are judged.
MOST_CELLS = 100_000
# When more of the trials than this pass, the noise was learned from too little to be believed.
MOST_UNNOTICED = 0.5


def missed_share(sample: Table, whole: bool, policy: Policy, predictor: Predictor, seed: int) -> float:
    """The share of the errors that are too doubtful to be listed, or are not suspected at all.

    The verdicts on a sample that is the `whole` table are at hand already.
    """
    if not whole:
        sample = sample.take(np.arange(len(sample))[:: 1 + len(sample) * len(sample.columns) // MOST_CELLS])
    predictions = predictor.predict(sample, True)
    found = predictions.filter(pl.col("probability") > MIN_PROBABILITY)
    listed = float(found["probability"].sum())
    # Formats and blanks are found wherever they occur, so only the other errors have unseen kin.
    slips = found.filter(~pl.col("kind").is_in(["format", "missing"]))
    unnoticed = (
        min(_unnoticed(sample, slips, policy, predictor, seed), MOST_UNNOTICED) if slips.height and len(policy) else 0
    )
    missed = float(predictions["probability"].sum()) - listed + slips.height * unnoticed / (1 - unnoticed)
    return missed / (missed + listed + 1)


def _unnoticed(sample: Table, found: pl.DataFrame, policy: Policy, predictor: Predictor, seed: int) -> float:
    """Make errors by Algorithm 4, in the columns that have them, and give the share that the judge lets pass."""
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(len(sample), size=TRIALS), rng.choice(found["column"].to_numpy(), TRIALS)
    flagged = set(found.select("row", "column").iter_rows())
    sound = np.array([cell not in flagged for cell in zip(sample.rows[rows].tolist(), columns.tolist(), strict=True)])
    rows, columns = rows[sound], columns[sound].tolist()
    cells = [column.read(rows) for column in sample.columns]
    correct = [cells[column][at] for at, column in enumerate(columns)]
    spoiled = dict(augment(correct, 0, lambda at, rng: policy.spoil(correct[at], rng), 0.5, rng))
    if not spoiled:
        return 0.0
    for at, text in spoiled.items():
        cells[columns[at]][at] = text
    probes = Table.from_frame(pl.DataFrame({str(at): texts for at, texts in enumerate(cells)}), 0, sample.names)
    caught = set(
        predictor.predict(probes, False)
        .filter(pl.col("probability") > MIN_PROBABILITY)
        .select("row", "column")
        .iter_rows()
    )
    return sum((at, columns[at]) not in caught for at in spoiled) / len(spoiled)
