"""Weigh each suspect's candidates, keep the likeliest, and gather the features of both."""

from dataclasses import dataclass

import numpy as np

from cellmend.candidates.edits import describe_edits
from cellmend.candidates.values import CORRECTED, GENERATORS, typo_odds
from cellmend.detect.evidence.key_votes import KeyVotes
from cellmend.detect.evidence.suspects import FROM_GROUP, FROM_ROW, Suspects
from cellmend.detect.evidence.values import value_features
from cellmend.detect.evidence.witnesses import for_candidates, for_values
from cellmend.detect.state import FittedState
from cellmend.profile.near import distances, pick
from cellmend.profile.tally import ranks
from cellmend.profile.traits import Features
from cellmend.table import Bools, Floats, Ints

# The share of cells taken to hold another row's value before the table has been judged.
SWAP_RATE = 0.01
# Candidates kept for each cell: so many at most, and after the first two none whose log odds trail by this much.
KEPT, HOPELESS = 4, 7

# The four ways in which a cell can be suspect. Error rates are learned for each.
BLANK, MISSPELT, CONFLICTING, STRANGE = SORTS = range(4)
# It is misspelt if its best candidate is this similar and has these log odds, and conflicting if its shape is usual.
SIMILAR, LEAST_TYPO_ODDS, USUAL_SHAPE = 0.7, -6, 0.05

# The features that say a candidate came from the user's corrections, and from its cell's groups.
FROM_CORRECTION, IN_GROUP = (f"source_{bit.bit_length() - 1}" for bit in (CORRECTED, FROM_GROUP))

_CANDIDATE_TRAITS = (
    "shape_share",
    "layout_share",
    "fluency",
    "worst_character",
    "magnitude_share",
    "placeholder",
    "length",
)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Features by suspect and by candidate. `best` is each suspect's likeliest candidate, or -1.

    A candidate's `witness` is the dependency that speaks most for it. Its `habit` names its kind of edit.
    """

    suspects: Suspects
    sorts: Ints
    best: Ints
    cell_features: Features
    cells: Ints
    truths: Ints
    witness: Ints
    habits: Floats
    features: Features

    def of_best(self, per_candidate: Bools | Ints | Floats, missing: float = np.nan) -> Floats:
        if not len(per_candidate):
            return np.full(len(self.best), missing)
        return np.where(self.best < 0, missing, per_candidate[self.best])


def weigh(state: FittedState, suspects: Suspects, row_blanks: Floats, votes: KeyVotes) -> Evidence:
    column = state.profile.columns[suspects.position]
    described, context = suspects.described, suspects.context
    values, cells, truths = suspects.values, suspects.cells, suspects.truths
    size, everyone = column.size + 1, np.arange(len(values))
    own_together, own_lifts = context.support(
        everyone, values, np.maximum(suspects.peers, 0.5) / size, suspects.counted
    )
    together, lifts = context.support(cells, truths, np.maximum(described.counts[truths], 0.5) / size, False)
    # Keys of one column often say the same thing, so their evidence is not simply multiplied.
    voices = np.sqrt(np.maximum((context.others > 0).sum(0), 1))
    gains = lifts - own_lifts[:, cells]
    by_row = gains.sum(0) / voices[cells]

    pairs, pair = np.unique(values[cells] * len(described.texts) + truths, return_inverse=True)
    pair_values, pair_truths = np.divmod(pairs, len(described.texts))
    apart = distances(pick(described.texts, pair_truths), pick(described.texts, pair_values))
    as_typo = typo_odds(column, described, values[cells], truths, suspects.peers[cells], apart[pair])
    as_typo = np.maximum(as_typo, suspects.typo_odds)
    as_swap = column.log_share(described, truths, described.counts[truths]) + np.log(SWAP_RATE)
    fits = described.traits["shape_share"][truths] > described.traits["shape_share"][values[cells]]
    as_swap = np.where(fits & (suspects.sources & FROM_ROW > 0), np.maximum(as_swap, np.log(SWAP_RATE)), as_swap)
    odds = np.logaddexp(as_typo, as_swap) + by_row

    place = ranks(cells, odds)
    top = np.zeros(len(values))
    top[cells[place == 0]] = odds[place == 0]
    kept = np.flatnonzero((place < KEPT) & ((odds > top[cells] - HOPELESS) | (place < 2)))
    used, pair = np.unique(pair[kept], return_inverse=True)
    edits = describe_edits(
        pick(described.texts, pair_truths[used]),
        pick(described.texts, pair_values[used]),
        apart[used],
        state.channel,
    )
    cells, truths, odds, place = cells[kept], truths[kept], odds[kept], place[kept]
    best, leading, second = np.full(len(values), -1), np.full(len(values), -30.0), np.full(len(values), -30.0)
    best[cells[place == 0]] = np.flatnonzero(place == 0)
    leading[cells[place == 0]], second[cells[place == 1]] = odds[place == 0], odds[place == 1]

    echoed = _echoed(suspects, everyone, values)
    witness, from_groups = for_candidates(context, cells, together[:, kept], own_together[:, cells], gains[:, kept])
    features: Features = {name: each[pair] for name, each in edits.items()} | from_groups
    features |= votes.features(context.groups, suspects.position, suspects.rows[cells], witness)
    habits = features.pop("habit")
    features |= {f"truth_{name}": described.traits[name][truths] for name in _CANDIDATE_TRAITS}
    features |= {f"source_{bit}": suspects.sources[kept] >> bit & 1 for bit in range(len(GENERATORS) + 3)}
    features |= {
        "odds": odds,
        "typo_odds": as_typo[kept],
        "row_odds": by_row[kept],
        "margin": odds - np.where(place == 0, second[cells], leading[cells]),
        "echo_gain": _echoed(suspects, cells, truths) - echoed[cells],
        "word_gain": suspects.gains[kept],
        "truth_count": described.counts[truths],
        "truth_share": described.counts[truths] / max(column.filled, 1),
        "truth_lead": described.counts[truths] / (suspects.peers[cells] + 1),
        "truth_cohesion": state.profile.cohesion[suspects.position].take(truths, mode="clip"),
        "fluency_gain": described.traits["log_probability"][truths]
        - described.traits["log_probability"][values[cells]],
        "number_ratio": np.arcsinh(described.numbers[truths]) - np.arcsinh(described.numbers[values[cells]]),
    }
    cell_features = value_features(state, suspects) | for_values(context, own_together, own_lifts)
    cell_features |= {
        "row_lift": own_lifts.sum(0) / voices,
        "row_blanks": row_blanks[suspects.rows],
        "second_odds": second,
        "echoed": echoed,
    }

    sorts = _sorts(cell_features, features, best)
    return Evidence(suspects, sorts, best, cell_features, cells, truths, witness, habits, features)


def _sorts(cell_features: Features, features: Features, best: Ints) -> Ints:
    absent = (cell_features["length"] == 0) | (cell_features["placeholder"] > 0)
    near = (features["distance"] <= 1) | (features["similarity"] > SIMILAR) | (features["uniform"] > 0)
    near = np.append(near & (features["typo_odds"] > LEAST_TYPO_ODDS), False)[best]
    usual = (cell_features["peers"] > 0) & (cell_features["shape_share"] > USUAL_SHAPE)
    return np.where(absent, BLANK, np.where(near, MISSPELT, np.where(usual, CONFLICTING, STRANGE)))


def _echoed(suspects: Suspects, cells: Ints, ids: Ints) -> Floats:
    """How many of the column's echoes each text would keep in its cell's row. NaN where the column has none."""
    if not suspects.echoes:
        return np.full(len(cells), np.nan)
    texts = pick(suspects.described.texts, ids)
    heard = [list(map(echo.heard, texts, pick(others, cells))) for echo, others in suspects.echoes]
    return np.asarray(np.mean(heard, axis=0, dtype=np.float64))
