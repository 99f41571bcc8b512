"""DeepRepair's second phase: what each suspect cell should hold, and how sure that is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY
from cellmend.detect.predictions import Prediction
from cellmend.detect.protocol import Signal
from cellmend.neural.counts import Counts
from cellmend.neural.deeprepair.candidates import Proposer
from cellmend.neural.deeprepair.estimates import Estimator
from cellmend.neural.deeprepair.ranker import describe_candidates, rank, train_ranker
from cellmend.neural.deeprepair.reading import Scales
from cellmend.neural.deeprepair.space import ValueSpace
from cellmend.neural.layers import Perceptron
from cellmend.neural.pool import WRONG, TrainingPool
from cellmend.neural.pretrained import Pretrained
from cellmend.neural.rows import Rows
from cellmend.neural.training import Spoil
from cellmend.table import Bools, Fix, Floats, Ints, Kind
from cellmend.wording import quote

# Clean cells that are hidden from the embeddings and spoiled, to learn confidences from: their share and number.
MASKED_SHARE, MOST_MASKED = 0.08, 3_000
# What a labelled error weighs against a manufactured one.
LABELLED_WEIGHT = 5.0
# A candidate less likely than this is not suggested, and an estimate replaces one less likely than the second.
LEAST_SUGGESTED, BETTER_THAN_ESTIMATE = 0.2, 0.5
# Each is compared with every value that its column admits.
CELLS_AT_ONCE = 1_000


@dataclass(frozen=True, eq=False)
class Corrector:
    proposer: Proposer
    ranker: Perceptron
    estimator: Estimator

    @classmethod
    def learn(
        cls,
        pool: TrainingPool,
        clean: Bools,
        counts: Counts,
        scales: Scales,
        spoil: Spoil,
        rng: np.random.Generator,
        pretrained: Pretrained | None,
    ) -> Self:
        """`clean` marks the cells of the sample that detection passed."""
        sample, width = Rows.of(counts.table_counts, counts.table_counts.sample), pool.rows.width
        masked = rng.permutation(np.flatnonzero(clean))[: min(int(MASKED_SHARE * clean.sum()) + 1, MOST_MASKED)]
        positions, columns = np.divmod(masked, width)
        shown = clean.copy()
        shown[positions, columns] = False
        space = ValueSpace.learn(sample, shown, counts.partners, int(rng.integers(2**31)), pretrained)
        proposer = Proposer.learn(space, sample, shown, rng)

        truths = sample.cells(positions, columns)
        spoiled = [spoil(column, truth, rng) or "" for column, truth in zip(columns.tolist(), truths, strict=True)]
        masked_rows = sample.take(positions).edit(np.arange(len(masked)), columns, spoiled)
        parts = list(_training_examples(proposer, counts, masked_rows, clean[positions], columns, truths, 1.0))
        if pool.corrections:
            at, examples = zip(*pool.corrections[:MOST_MASKED], strict=True)
            real, columns = pool.rows.take(np.array(at)), np.array([example.column for example in examples])
            trusted = pool.status[np.array(at)] < WRONG
            parts += _training_examples(
                proposer, counts, real, trusted, columns, [e.truth for e in examples], LABELLED_WEIGHT
            )
        features, open_, true, weight = (np.concatenate(part) for part in zip(*parts, strict=True))
        ranker = train_ranker(features, open_, true, weight, rng)
        return cls(proposer, ranker, Estimator.learn(sample, clean, scales, rng))

    def predict(
        self, rows: Rows, probabilities: Floats, column: int, counts: Counts, scales: Scales
    ) -> Iterator[Prediction]:
        """A prediction for each cell of one column of `rows`. `probabilities` is the detector's, by [row, column]."""
        clean = probabilities <= MIN_PROBABILITY
        candidates = self.proposer.propose(rows, clean, column, counts.partners[column])
        described = describe_candidates(rows, column, candidates, counts)
        likelihoods, estimates = rank(self.ranker, described), self.estimator.estimate(rows, clean, column, scales)
        name = counts.table_counts.names[column]
        for at, best in enumerate(likelihoods.argmax(axis=1).tolist()):
            likelihood, text = float(likelihoods[at, best]), candidates.texts[at * likelihoods.shape[1] + best]
            value, probability = rows.text(at, column), float(probabilities[at, column])
            kind: Kind = "typo" if candidates.misspelt[at] else "conflict" if value else "missing"
            if estimates and likelihood < BETTER_THAN_ESTIMATE and estimates[at].text != value:
                text, exact, error = estimates[at]
                reason = f"estimated from the rest of the row; half of such estimates are within {error}"
                yield _prediction(
                    name, "outlier" if value else "missing", reason, probability, text, probability * exact
                )
            elif likelihood < LEAST_SUGGESTED:
                yield _prediction(name, kind, _UNEXPLAINED[kind], probability)
            else:
                place = int((described.together[at, best] / (described.others[at, best] + 1)).argmax())
                together, others = int(described.together[at, best, place]), int(described.others[at, best, place])
                partner, names = int(counts.partners[column, place]), counts.table_counts.names
                backed = 2 * together > others
                reason = (
                    f"{together} of the {others} other rows with {names[partner]} {quote(rows.text(at, partner))} "
                    f"have {names[column]} {quote(text)}"
                    if backed
                    else f"{_UNEXPLAINED[kind]}, and {quote(text)} is the nearest value that fits"
                )
                yield _prediction(name, kind, reason, probability, text, probability * likelihood)


def _prediction(
    column: str, kind: Kind, reason: str, probability: float, text: str | None = None, right: float = 0
) -> Prediction:
    fix = Fix(kind + "-doubtful" * (right < MIN_CONFIDENCE), "Change", detail="as DeepRepair suggests")
    return Prediction.of(Signal(kind, reason, text, fix=fix), "deeprepair", column, probability, right)


_UNEXPLAINED = {
    "typo": "no cell of the column that looks correct has this value",
    "conflict": "the value does not fit the rest of its row",
    "missing": "rows like this one have a value here",
}


def by_column(columns: Ints) -> Iterator[tuple[int, Ints]]:
    """The cells of one column at a time, in parts of bounded size."""
    for column in np.unique(columns).tolist():
        at = np.flatnonzero(columns == column)
        for start in range(0, len(at), CELLS_AT_ONCE):
            yield column, at[start : start + CELLS_AT_ONCE]


def _training_examples(
    proposer: Proposer, counts: Counts, rows: Rows, clean: Bools, columns: Ints, truths: list[str], weight: float
) -> Iterator[tuple[Floats, Bools, Bools, Floats]]:
    """For rows with one known error each: what the ranker sees, which candidate is true, and each cell's weight."""
    for column, at in by_column(columns):
        part = rows.take(at)
        candidates = proposer.propose(part, clean[at], column, counts.partners[column])
        described = describe_candidates(part, column, candidates, counts)
        true = np.array(candidates.texts, object).reshape(described.open.shape) == np.array(truths, object)[at, None]
        # A spoiling that happened to change nothing is no error to learn from.
        changed = np.array([part.text(place, column) != truths[cell] for place, cell in enumerate(at.tolist())])
        yield described.features, described.open, true, np.where(changed, weight, 1e-9)
