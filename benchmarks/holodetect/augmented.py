"""AUG, the shipped training, and its variants: less of the representation, other noise, other constraints."""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from benchmarks.holodetect.trial import Trial
from cellmend import rules
from cellmend.neural.error_generator import ErrorGenerator
from cellmend.neural.holodetect.detector import HighwayDetector, prepare
from cellmend.neural.holodetect.representation import EMBEDDED, WIDE, CellFeatures, Representation
from cellmend.neural.pool import CORRECT, UNKNOWN, WRONG, TrainingPool
from cellmend.neural.training import TrainingCells
from cellmend.noise.policy import NoisePolicy
from cellmend.table import Bools

REPRESENTATIONS = (*EMBEDDED, *WIDE, "column", "co-occurrence", "violations")
# The tuple pairs on which a constraint's noise is estimated.
PAIRS = 20_000


def augmented(
    trial: Trial,
    share: float,
    *,
    alphas: tuple[float, ...] = (0.5,),
    noise: str = "learned",
    labelled_only: bool = False,
    without: str = "",
    rules_kept: float = 1.0,
) -> Bools:
    """`noise` is "learned", "no policy" or "random". `without` names one of `REPRESENTATIONS`."""
    examples, cells = _prepare(trial, trial.representation, share, max(*alphas, 0.5), noise, labelled_only)
    kept = trial.rng().permutation(len(trial.rules)) < max(round(rules_kept * len(trial.rules)), 1)
    return _detect(trial, examples, _hide(cells, without, kept), _hide(trial.cells, without, kept), alphas)


def with_noisy_rules(trial: Trial, share: float, low: float, high: float) -> Bools | None:
    """As many constraints as the pair has, each satisfied by a share of tuple pairs between `low` and `high`."""
    rng, names = trial.rng(), [f"c{at}" for at in range(trial.rows.width)]
    first, second = trial.rows.ids[rng.integers(len(trial.table), size=(2, PAIRS))]
    holds = {"EQ": first == second, "IQ": first != second}
    found = [
        f"t1&t2&{op}(t1.c{a},t2.c{a})&{other_op}(t1.c{b},t2.c{b})"
        for (a, b), (op, other_op) in product(combinations(range(len(names)), 2), product(holds, repeat=2))
        if low < 1 - (holds[op][:, a] & holds[other_op][:, b]).mean() <= high
    ]
    if not found or not trial.rules:
        return None
    drawn = rng.choice(found, len(trial.rules), replace=len(found) < len(trial.rules)).tolist()
    representation = replace(trial.representation, rules=tuple(rules.parse([text], names)[0] for text in drawn))
    examples, cells = _prepare(trial, representation, share, 0.5, "learned", False)
    return _detect(trial, examples, cells, representation.describe(trial.rows, *trial.rows.every_cell()), (0.5,))


def _detect(
    trial: Trial, examples: TrainingCells, cells: CellFeatures, tested: CellFeatures, alphas: tuple[float, ...]
) -> Bools:
    detector = HighwayDetector.train(examples, cells, trial.rng(), alphas)
    return detector.calibration.probabilities(detector.network.scores(tested), trial.cells.columns) > 0.5


@lru_cache(maxsize=1)
def _prepare(
    trial: Trial, representation: Representation, share: float, alpha: float, noise: str, labelled_only: bool
) -> tuple[TrainingCells, CellFeatures]:
    rng = trial.rng()
    pool = TrainingPool.gather(trial.table_counts, *trial.labelled(share), rng)
    if labelled_only:
        pool = replace(pool, status=np.where(np.isin(pool.status, (CORRECT, WRONG)), pool.status, UNKNOWN))
    generator = ErrorGenerator.learn(trial.table_counts, () if noise == "random" else pool.examples)
    if noise != "no policy":
        return prepare(representation, pool, generator.spoil, alpha, rng)
    uniform = NoisePolicy(dict.fromkeys(generator.policy.probabilities, 1.0), {})
    return prepare(representation, pool, lambda column, text, rng: uniform.spoil(text, rng), alpha, rng)


def _hide(cells: CellFeatures, name: str, rules_kept: Bools) -> CellFeatures:
    """A hidden feature is zero everywhere, which keeps the network's shape and so its compiled code."""
    partners = cells.wide.shape[1] - len(WIDE) - len(rules_kept)
    shown = np.array([*WIDE, *["co-occurrence"] * partners, *["violations"] * len(rules_kept)]) != name
    shown[len(WIDE) + partners :] &= rules_kept
    embedded = cells.embedded * (np.array(EMBEDDED) != name)[:, None]
    return CellFeatures(embedded, cells.wide * shown, cells.columns * (name != "column"))
