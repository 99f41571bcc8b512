"""HoloDetect's weak supervision (section 5.4): a Naive Bayes model hides each cell and imputes it from its row.

Where it confidently imputes another value, the pair is an example of an error that nobody had to label.
"""

from typing import NamedTuple

import numpy as np

from cellmend.profile.tally import Tally
from cellmend.table import Bools, Floats, Ints, Table

# The paper's threshold: the examples must be precise, and need not be many.
ACCEPT = 0.9
# Naive Bayes multiplies what loosely related columns say until it is sure of anything. So the best predictor of a
# column is always used, and others only if they agree with it this often. Lower finds more, and more that is false.
AGREEMENT = 0.6
# More context columns outvote an error in one of them, and cost time.
CONTEXTS = 4
# The commonest values beside each context value are scored one by one, and all others together.
CANDIDATES = 3
# The pseudo-count of rows in which a value stands beside any other, for a column that predicts nothing. It falls to
# one row as agreement becomes perfect. More keeps loose dependencies from deciding.
SMOOTHING = 60
# Rows added to each value's count in P(context | value). Without them a typo seen once, which predicts its row
# perfectly, outscores the common value.
DAMPING = 30
# Cell comparisons spent on choosing context columns, which is what grows with the square of a table's width.
COMPARISONS, FEWEST_PAIRS = 30_000_000, 50
# Pairs of rows added as disagreeing, which keep a column with hardly any repeats from looking like a key.
PRIOR_DISAGREEMENTS = 5
# Accidents are scattered. If repairs hit this share of the rows with some value in another column, and this many
# rows, those rows are a group with values of its own. Lower also spares a source that is often wrong.
GROUP_SHARE, GROUP_ROWS = 0.8, 5


class WeakRepair(NamedTuple):
    position: int
    column: int
    imputed: str
    probability: float


def weak_repairs(table: Table, accept: float = ACCEPT) -> list[WeakRepair]:
    """The cells imputed as another value with a probability above `accept`. A blank is ""."""
    if len(table) < 2 or len(table.columns) < 2:
        return []
    codes = np.stack([column.codes for column in table.columns], axis=1)
    agreement = agreements(codes)
    repairs = []
    counts = [column.counts() for column in table.columns]
    values, frequencies = codes + np.cumsum([0, *map(len, counts[:-1])]), np.concatenate(counts)
    for target, column in enumerate(table.columns):
        best = np.argsort(-agreement[:, target], kind="stable")[:CONTEXTS]
        best = best[(agreement[best, target] >= AGREEMENT) | (best == best[0])]
        smoothing = 1 + SMOOTHING * (1 - agreement[best, target]) ** 2
        positions, imputed, probabilities = _impute(column.codes, [table.columns[c].codes for c in best], smoothing)
        sure = probabilities > accept
        if not sure.any():
            continue
        sure[sure] = ~_in_groups(np.delete(values[positions[sure]], target, axis=1), frequencies)
        texts = column.distinct()
        repairs += [
            WeakRepair(position, target, texts[code], probability)
            for position, code, probability in zip(
                positions[sure].tolist(), imputed[sure].tolist(), probabilities[sure].tolist(), strict=True
            )
            if texts[code] != texts[column.codes[position]]
        ]
    return repairs


def agreements(codes: Ints) -> Floats:
    """At [a, b], how often two rows that agree in column a agree in b: 0 is no more than by chance, 1 is always."""
    width = codes.shape[1]
    codes = codes[np.random.default_rng(0).permutation(len(codes))]
    pairs = max(COMPARISONS // width**2, FEWEST_PAIRS)
    chance = (codes[1:] == codes[:-1]).mean(axis=0)
    agreement = np.zeros((width, width))
    for column, keys in enumerate(codes.T):
        order = np.argsort(keys, kind="stable")
        matches = np.flatnonzero(keys[order[1:]] == keys[order[:-1]])
        matches = matches[:: len(matches) // pairs + 1]
        agreed = (codes[order[matches]] == codes[order[matches + 1]]).sum(axis=0)
        agreement[column] = (agreed - chance * len(matches)) / (
            (len(matches) + PRIOR_DISAGREEMENTS) * np.maximum(1 - chance, 1e-9)
        )
    np.fill_diagonal(agreement, -np.inf)
    return agreement


def _in_groups(values: Ints, frequencies: Ints) -> Bools:
    """Of the repaired rows, given as their other cells' values, those that belong to a group repaired as a whole."""
    distinct, repaired = np.unique(values, return_counts=True)
    groups = distinct[(repaired >= GROUP_ROWS) & (repaired >= GROUP_SHARE * frequencies[distinct])]
    return np.isin(values, groups).any(axis=1)  # type: ignore[return-value]


def _impute(codes: Ints, contexts: list[Ints], smoothing: Floats) -> tuple[Ints, Ints, Floats]:
    """For the rows where another value might win: their positions, the winning codes and their posteriors."""
    counts = np.bincount(codes)
    size = len(counts)
    joints = [Tally.of(context.astype(np.int64) * size + codes) for context in contexts]
    commonest = [_commonest_beside(joint, size, context) for joint, context in zip(joints, contexts, strict=True)]
    rows = np.flatnonzero(np.any([each[:, 0] != codes for each in commonest], axis=0))
    own = codes[rows, None]
    candidates = np.sort(np.hstack([own, *(each[rows] for each in commonest)]), axis=1)

    # P(v) * prod P(context | v), each factor divided by P(context), with the cell's own row left out of all counts.
    seen = counts[candidates] - (candidates == own)
    alone = seen * (DAMPING / (seen + DAMPING)) ** len(contexts)
    alone[:, 1:][candidates[:, 1:] == candidates[:, :-1]] = 0
    scores = alone.copy()
    for context, joint, rows_worth in zip(contexts, joints, smoothing, strict=True):
        wanted = context[rows, None].astype(np.int64) * size + candidates
        beside = joint.get(wanted.ravel()).reshape(wanted.shape) - (candidates == own)
        scores *= 1 + beside * len(codes) / (rows_worth * np.bincount(context)[context[rows], None])
    all_values = (counts * (DAMPING / (counts + DAMPING)) ** len(contexts)).sum()
    total = scores.sum(axis=1) + np.maximum(all_values - alone.sum(axis=1), 1e-12)
    winner = np.arange(len(rows)), scores.argmax(axis=1)
    return rows, candidates[winner], scores[winner] / total


def _commonest_beside(joint: Tally, size: int, context: Ints) -> Ints:
    """For each row, the commonest codes beside its context value. A small group repeats its last."""
    keys, codes = np.divmod(joint.keys, size)
    order = np.lexsort((-joint.counts, keys))
    sizes = np.bincount(keys)
    ranks = np.minimum(np.arange(CANDIDATES), sizes[:, None] - 1)
    commonest: Ints = codes[order][(np.cumsum(sizes) - sizes)[:, None] + ranks]
    return commonest[context]
