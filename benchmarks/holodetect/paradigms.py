"""HoloDetect's representation and classifier, trained without augmentation: SuperL, resampling, SemiL and ActiveL."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from benchmarks.holodetect.trial import Trial
from cellmend.neural.calibration import PlattScaling
from cellmend.neural.holodetect.network import STEPS, HighwayNetwork
from cellmend.neural.holodetect.representation import CellFeatures
from cellmend.neural.pool import HOLD_OUT
from cellmend.table import Bools, Floats, Ints

SELF_TRAINING_ROUNDS, CONFIDENT = 3, 0.95
# Cells asked about in one loop of active learning, as in the paper, and the steps of training between two loops.
ASKED, LOOP_STEPS = 50, 30
LOOPS = (5, 10, 20, 100)


def _split(trial: Trial, share: float) -> tuple[Ints, Floats]:
    """The hold-out's cells, and for every cell its chance of being drawn in training."""
    rows = trial.training(share)
    held_out, training = np.split(rows, [round(HOLD_OUT * len(rows))])
    return trial.cells_of(held_out), np.bincount(trial.cells_of(training), minlength=trial.wrong.size).astype(float)


def _learn(trial: Trial, held_out: Ints, wrong: Bools, chances: Floats) -> Floats:
    """Train from scratch, calibrate, and give every cell's probability."""
    rng, cells = trial.rng(), trial.cells
    network = HighwayNetwork.new(cells, trial.rows.width, rng).fit(
        cells, wrong.astype(np.int32), chances, rng, 2 * STEPS
    )
    scores = network.scores(cells)
    held = scores[held_out], cells.columns[held_out], wrong[held_out], np.ones(len(held_out))
    return PlattScaling(1.0, np.zeros(trial.rows.width)).scaled(*held).probabilities(scores, cells.columns)


def untrained(trial: Trial, share: float) -> Bools:
    return HighwayNetwork.new(trial.cells, trial.rows.width, trial.rng()).scores(trial.cells) > 0


def supervised(trial: Trial, share: float) -> Bools:
    held_out, chances = _split(trial, share)
    return _learn(trial, held_out, trial.wrong.ravel(), chances) > 0.5


def resampled(trial: Trial, share: float) -> Bools:
    """The labelled errors are drawn as often as the correct cells."""
    (held_out, chances), wrong = _split(trial, share), trial.wrong.ravel()
    sizes = np.maximum(np.bincount(wrong, chances, 2), 1)
    return _learn(trial, held_out, wrong, chances / sizes[wrong.astype(int)]) > 0.5


def self_trained(trial: Trial, share: float) -> Bools:
    (held_out, chances), truth = _split(trial, share), trial.wrong.ravel()
    labelled = np.isin(np.arange(len(truth)), trial.cells_of(trial.training(share)))
    probabilities = _learn(trial, held_out, truth, chances)
    for _ in range(SELF_TRAINING_ROUNDS):
        confident = np.maximum(probabilities, 1 - probabilities) > CONFIDENT
        guessed = np.where(labelled, truth, probabilities > 0.5)
        probabilities = _learn(trial, held_out, guessed, np.where(labelled, chances, confident))
    return probabilities > 0.5


def active(trial: Trial, share: float, loops: int = LOOPS[-1]) -> Bools:
    held_out, _ = _split(trial, share)
    return _learn(trial, held_out, trial.wrong.ravel(), _asked(trial, share)[loops]) > 0.5


@lru_cache(maxsize=2)
def _asked(trial: Trial, share: float) -> dict[int, Floats]:
    return {loop: chances.copy() for loop, chances in enumerate(_ask(trial, share), 1) if loop in LOOPS}


def _ask(trial: Trial, share: float) -> Iterator[Floats]:
    """Uncertainty sampling. Between loops the network is trained further, not anew."""
    rng, (_, chances), wrong = trial.rng(), _split(trial, share), trial.wrong.ravel().astype(np.int32)
    network = HighwayNetwork.new(trial.cells, trial.rows.width, rng).fit(trial.cells, wrong, chances, rng)
    unasked = trial.cells_of(trial.sampling)
    for _ in range(LOOPS[-1]):
        order = np.argsort(abs(network.scores(CellFeatures(*(array[unasked] for array in trial.cells)))))
        chances[unasked[order[:ASKED]]], unasked = 1, unasked[order[ASKED:]]
        network = network.fit(trial.cells, wrong, chances, rng, LOOP_STEPS)
        yield chances
