"""Choose the ensemble, and keep the uncleaned model unless cleaning beats it by more than noise."""

from collections.abc import Mapping
from statistics import NormalDist

from cellmend.ml.boosting import boost, vote
from cellmend.ml.candidates import CandidateRecipes
from cellmend.ml.plan import Metric
from cellmend.ml.scoring import best_power, losses_for, score, skill, standard_errors
from cellmend.ml.trials import PredictionIndex
from cellmend.table import Floats

UNCLEANED = 0
# The ensemble must beat no cleaning by this many standard errors. Its careful sequences are few, alike, and fixed
# before any label is seen, so they need less proof than the searched candidates.
AHEAD = 1.0
# It must also remove this share of the loss. Averaging forests removes less, with no cleaning at all.
LEAST_GAIN = 0.005
# The probability that any searched candidate is admitted by chance, which is shared between them.
SIGNIFICANCE = 0.05
# Standard errors by which the ensemble must beat guessing. Where the columns say nothing about the target, one model
# beats another only by chance or by being less erratic.
LEAST_SKILL = 3.0
# Later rounds favour whatever errs differently, which is often just a worse classifier. So nothing votes whose loss is
# over this multiple of the best, nor a searched candidate that is over this many standard errors behind it.
WORSE, BEHIND = 1.1, 1.0
# A member with less of the vote is not worth its training, or a line in the plan.
LEAST_SHARE = 0.01


def select(index: PredictionIndex, candidates: CandidateRecipes, metric: Metric, rounds: int) -> dict[int, float]:
    """Each chosen candidate's share of the vote. The rows kept for the report are not read."""
    labels = index.labels[~index.report]
    held = {number: probabilities[~index.report] for number, probabilities in index.probabilities.items()}
    loss = {number: losses_for(metric, probabilities, labels) for number, probabilities in held.items()}
    voters = _voters(loss, candidates.careful, len(index.first))
    shares = boost({number: held[number] for number in voters}, labels, rounds, balanced=metric == "auc")
    shares = {number: share for number, share in shares.items() if share >= min(LEAST_SHARE, max(shares.values()))}
    shares = {number: share / sum(shares.values()) for number, share in shares.items()}
    if UNCLEANED not in held:
        return shares

    def contributes(number: int) -> bool:
        # Changing any cell reshuffles an erratic classifier, and the vote then gains by averaging alone. So mended
        # cells must help on their own. Discarding rows makes a smoother classifier, which may only help beside another.
        return bool(candidates.recipes[number].discarded) or standard_errors(loss[UNCLEANED] - loss[number]) > AHEAD

    voted = vote(held, shares)
    gains = loss[UNCLEANED] - losses_for(metric, voted, labels)
    ahead = standard_errors(gains) > AHEAD and gains.sum() > LEAST_GAIN * loss[UNCLEANED].sum()
    higher = score(metric, voted, labels) > score(metric, held[UNCLEANED], labels)
    proven = ahead and higher and any(map(contributes, shares)) and skill(voted, labels) > LEAST_SKILL
    return shares if proven else {UNCLEANED: 1.0}


def _voters(loss: Mapping[int, Floats], careful: int, tried: int) -> list[int]:
    """The candidates that boosting may choose from, best first."""
    needed = NormalDist().inv_cdf(1 - SIGNIFICANCE / tried)

    def admitted(number: int) -> bool:
        return number <= careful or UNCLEANED not in loss or standard_errors(loss[UNCLEANED] - loss[number]) > needed

    ranked = sorted(filter(admitted, loss), key=lambda number: loss[number].sum())
    best = loss[ranked[0]]
    return [
        number
        for number in ranked
        if loss[number].sum() <= WORSE * best.sum()
        and (number <= careful or standard_errors(loss[number] - best) <= BEHIND)
    ]


def softening(index: PredictionIndex, candidates: CandidateRecipes, shares: Mapping[int, float]) -> float:
    """The power that calibrates an ensemble which discards rows: without its hard cases, a classifier is too sure."""
    if not any(candidates.recipes[number].discarded for number in shares):
        return 1.0
    return min(best_power(vote(index.probabilities, shares)[~index.report], index.labels[~index.report]), 1.0)
