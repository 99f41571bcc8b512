"""Weigh each suspect's candidates, keep the likeliest, and gather the features of both."""

from dataclasses import dataclass

import numpy as np

from cellmend.candidates.edits import describe_edits
from cellmend.candidates.values import typo_odds
from cellmend.profile.near import distances, pick
from cellmend.profile.tally import ranks
from cellmend.profile.traits import Features
from cellmend.statistics.dependency_features import for_candidates, for_values
from cellmend.statistics.key_votes import KeyVotes
from cellmend.statistics.state import FittedState
from cellmend.statistics.suspects import FROM_ROW, SOURCES, Suspects
from cellmend.statistics.value_features import value_features
from cellmend.table import Bools, Floats, Ints

# The share of cells taken to hold another row's value before the table has been judged.
SWAP_RATE = 0.01
# Candidates kept for each cell: so many at most, and after the first two none whose log odds trail by this much.
KEPT, HOPELESS = 4, 7

# The four ways in which a cell can be suspect. Error rates are learned for each.
BLANK, MISSPELT, CONFLICTING, STRANGE = ERROR_TYPES = range(4)
# It is misspelt if its best candidate is this similar and has these log odds, and conflicting if its shape is usual.
SIMILAR, LEAST_TYPO_ODDS, USUAL_SHAPE = 0.7, -6, 0.05

_CANDIDATE_TRAITS = (
    "shape_share",
    "layout_share",
    "fluency",
    "worst_character",
    "magnitude_share",
    "length",
)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Features by suspect and by candidate. `best` is each suspect's likeliest candidate, or -1.

    A candidate's `best_dependency` speaks most for it. Its `edit_pattern` names its kind of edit.
    """

    suspects: Suspects
    error_types: Ints
    best: Ints
    cell_features: Features
    cells: Ints
    truths: Ints
    best_dependency: Ints
    edit_patterns: Floats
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
        everyone, values, np.maximum(suspects.leave_one_out_count, 0.5) / size, suspects.counted
    )
    together, lifts = context.support(cells, truths, np.maximum(described.counts[truths], 0.5) / size, False)
    # Keys of one column often say the same thing, so their evidence is not simply multiplied.
    informed_keys = np.sqrt(np.maximum((context.others > 0).sum(0), 1))
    gains = lifts - own_lifts[:, cells]
    by_row = gains.sum(0) / informed_keys[cells]

    pairs, pair = np.unique(values[cells] * len(described.texts) + truths, return_inverse=True)
    pair_values, pair_truths = np.divmod(pairs, len(described.texts))
    apart = distances(pick(described.texts, pair_truths), pick(described.texts, pair_values))
    as_typo = typo_odds(column, described, values[cells], truths, suspects.leave_one_out_count[cells], apart[pair])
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

    substrings_kept = _substrings_kept(suspects, everyone, values)
    best_dependency, from_groups = for_candidates(
        context, cells, together[:, kept], own_together[:, cells], gains[:, kept]
    )
    features: Features = {name: each[pair] for name, each in edits.items()} | from_groups
    features |= votes.features(context.groups, suspects.position, suspects.rows[cells], best_dependency)
    edit_patterns = features.pop("edit_pattern")
    features |= {f"truth_{name}": described.traits[name][truths] for name in _CANDIDATE_TRAITS}
    features |= {f"from_{name}": suspects.sources[kept] >> bit & 1 for bit, name in enumerate(SOURCES)}
    features |= {
        "odds": odds,
        "typo_odds": as_typo[kept],
        "row_odds": by_row[kept],
        "margin": odds - np.where(place == 0, second[cells], leading[cells]),
        "substring_gain": _substrings_kept(suspects, cells, truths) - substrings_kept[cells],
        "word_gain": suspects.gains[kept],
        "truth_count": described.counts[truths],
        "truth_share": described.counts[truths] / max(column.filled, 1),
        "truth_lead": described.counts[truths] / (suspects.leave_one_out_count[cells] + 1),
        "truth_cohesion": state.profile.cohesion[suspects.position].take(truths, mode="clip"),
        "fluency_gain": described.traits["log_probability"][truths]
        - described.traits["log_probability"][values[cells]],
        "number_ratio": np.arcsinh(described.numbers[truths]) - np.arcsinh(described.numbers[values[cells]]),
    }
    cell_features = value_features(state, suspects) | for_values(context, own_together, own_lifts)
    cell_features |= {
        "row_lift": own_lifts.sum(0) / informed_keys,
        "row_blanks": row_blanks[suspects.rows],
        "second_odds": second,
        "substrings_kept": substrings_kept,
    }

    error_types = _error_types(cell_features, features, best)
    return Evidence(suspects, error_types, best, cell_features, cells, truths, best_dependency, edit_patterns, features)


def _error_types(cell_features: Features, features: Features, best: Ints) -> Ints:
    absent = (cell_features["length"] == 0) | (cell_features["placeholder"] > 0)
    near = (features["distance"] <= 1) | (features["similarity"] > SIMILAR) | (features["uniform"] > 0)
    near = np.append(near & (features["typo_odds"] > LEAST_TYPO_ODDS), False)[best]
    usual = (cell_features["leave_one_out_count"] > 0) & (cell_features["shape_share"] > USUAL_SHAPE)
    return np.where(absent, BLANK, np.where(near, MISSPELT, np.where(usual, CONFLICTING, STRANGE)))


def _substrings_kept(suspects: Suspects, cells: Ints, ids: Ints) -> Floats:
    """How many of the column's substring dependencies each text would keep in its row. NaN where there are none."""
    if not suspects.substring_dependencies:
        return np.full(len(cells), np.nan)
    texts = pick(suspects.described.texts, ids)
    holds = [list(map(link.holds, texts, pick(others, cells))) for link, others in suspects.substring_dependencies]
    return np.asarray(np.mean(holds, axis=0, dtype=np.float64))
