"""Describe suspects and their candidates by features that mean the same in any table."""

from dataclasses import dataclass

import numpy as np

from cellmend.candidates.edits import describe_edits
from cellmend.candidates.values import CORRECTED, GENERATORS, typo_odds
from cellmend.detect.knowledge import Knowledge
from cellmend.detect.suspects import FROM_GROUP, FROM_ROW, Suspects
from cellmend.profile.column import Features
from cellmend.profile.near import distances, pick
from cellmend.profile.tally import ranks
from cellmend.table import Bools, Floats, Ints

# The share of cells taken to hold another row's value before the table has been judged.
SWAP_RATE = 0.01
# Candidates kept for each cell: so many at most, and after the first two none whose log odds trail by this much.
KEPT, HOPELESS = 4, 7

# The four ways in which a cell can be suspect. Error rates are learned for each.
BLANK, MISSPELT, CONFLICTING, STRANGE = SORTS = range(4)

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
_DEPENDENCY_TRAITS = ("strength", "purity", "clarity", "leak", "concentration", "columns")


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


def weigh(knowledge: Knowledge, suspects: Suspects, row_blanks: Floats) -> Evidence:
    column = knowledge.profile.columns[suspects.position]
    described, context, values, cells, truths = (
        suspects.described,
        suspects.context,
        suspects.values,
        suspects.cells,
        suspects.truths,
    )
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
        knowledge.channel,
    )
    cells, truths, odds, place = cells[kept], truths[kept], odds[kept], place[kept]
    best, leading, second = np.full(len(values), -1), np.full(len(values), -30.0), np.full(len(values), -30.0)
    best[cells[place == 0]] = np.flatnonzero(place == 0)
    leading[cells[place == 0]], second[cells[place == 1]] = odds[place == 0], odds[place == 1]

    echoed = _echoed(suspects, everyone, values)
    witness, from_groups = _group_features(suspects, cells, together[:, kept], own_together[:, cells], gains[:, kept])
    features: Features = {name: each[pair] for name, each in edits.items()} | from_groups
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
        "truth_cohesion": knowledge.profile.cohesion[suspects.position].take(truths, mode="clip"),
        "fluency_gain": described.traits["log_probability"][truths]
        - described.traits["log_probability"][values[cells]],
        "number_ratio": np.arcsinh(described.numbers[truths]) - np.arcsinh(described.numbers[values[cells]]),
    }
    cell_features = _cell_features(knowledge, suspects, own_together, own_lifts)
    cell_features |= {
        "row_lift": own_lifts.sum(0) / voices,
        "row_blanks": row_blanks[suspects.rows],
        "second_odds": second,
        "echoed": echoed,
    }

    absent = (cell_features["length"] == 0) | (cell_features["placeholder"] > 0)
    near = (features["distance"] <= 1) | (features["similarity"] > 0.7) | (features["uniform"] > 0)
    usual = (suspects.peers > 0) & (cell_features["shape_share"] > 0.05)
    near = np.append(near & (features["typo_odds"] > -6), False)[best]
    sorts = np.select([absent, near, usual], [BLANK, MISSPELT, CONFLICTING], STRANGE)
    return Evidence(suspects, sorts, best, _compact(cell_features), cells, truths, witness, habits, _compact(features))


def is_keyed(features: Features) -> Bools:
    """Which candidates have much of a group behind them, in a dependency of some strength."""
    return np.asarray(features["witness_strength"] * features["witness_share"] > 0.3)


def _compact(features: Features) -> Features:
    return {name: each.astype(np.float32, copy=False) for name, each in features.items()}


def _echoed(suspects: Suspects, cells: Ints, ids: Ints) -> Floats:
    """How many of the column's echoes each text would keep in its cell's row. NaN where the column has none."""
    if not suspects.echoes:
        return np.full(len(cells), np.nan)
    texts = pick(suspects.described.texts, ids)
    heard = [list(map(echo.heard, texts, pick(others, cells))) for echo, others in suspects.echoes]
    return np.asarray(np.mean(heard, axis=0, dtype=np.float64))


def _dependency_traits(suspects: Suspects) -> Floats:
    """By [trait, dependency], with a last column of NaN for no dependency."""
    listed = [
        (each.dependency.strength, each.purity, each.clarity, each.leak, each.concentration, len(each.dependency.key))
        for each in suspects.context.groups
    ]
    return np.array([*listed, [np.nan] * len(_DEPENDENCY_TRAITS)]).T


def _at(by_dependency: Bools | Ints | Floats, chosen: Ints) -> Floats:
    """Each item's entry for its chosen dependency, or NaN where that is -1."""
    if not len(by_dependency):
        return np.full(len(chosen), np.nan)
    return np.where(chosen >= 0, by_dependency[chosen, np.arange(len(chosen))], np.nan)


def _choose(scores: Floats) -> Ints:
    """For each item the dependency with the highest positive score, or -1."""
    return np.asarray(np.vstack([np.zeros(scores.shape[1]), scores]).argmax(0) - 1)


def _group_features(suspects: Suspects, cells: Ints, together: Ints, own: Ints, gains: Floats) -> tuple[Ints, Features]:
    context, traits = suspects.context, _dependency_traits(suspects)
    filled, purity = (context.others - context.blanks)[:, cells], traits[1, :-1, None]
    share = together / (filled + 0.5)
    rest = together / (np.maximum(filled - own, together) + 0.5)
    witness = _choose((share + rest) * (purity + traits[2, :-1, None] + 0.1) * (gains > 0))
    return witness, {
        f"witness_{name}": trait[witness] for name, trait in zip(_DEPENDENCY_TRAITS, traits, strict=True)
    } | {
        "together": _at(together, witness),
        "others": _at(filled, witness),
        "witness_share": _at(share, witness),
        "witness_rest": _at(rest, witness),
        "witness_own": _at(own, witness),
        "witness_gain": _at(gains, witness),
        "witness_respelt": _at(context.respelt[:, cells], witness),
        "worst_gain": gains.min(0, initial=0),
        "votes_for": ((together > 2 * own) * share * purity).sum(0),
        "votes_against": ((own > 0) * (own >= together) * purity).sum(0),
        "votes_absent": ((together == 0) * filled / (filled + 2) * purity).sum(0),
    }


def _cell_features(knowledge: Knowledge, suspects: Suspects, together: Ints, lifts: Floats) -> Features:
    profile, position, values = knowledge.profile, suspects.position, suspects.values
    column, context, traits = profile.columns[position], suspects.context, _dependency_traits(suspects)
    informed = context.others / (context.others + 1) * traits[0, :-1, None]
    chief = _choose(informed)
    share = suspects.peers / max(column.size, 1)
    cohesion = profile.cohesion[position].take(values, mode="clip")

    marks = {mark: weight for mark, weight in knowledge.channel.marks.items() if mark and weight > 0.04}
    distinct, inverse = np.unique(values, return_inverse=True)
    texts, words = pick(suspects.described.texts, distinct), profile.words
    marked = [max((weight for mark, weight in marks.items() if mark in text), default=0.0) for text in texts]
    counted = (suspects.described.counts[distinct] > 0).tolist()
    familiar = np.array([words.familiarity(text, position, own) for text, own in zip(texts, counted, strict=True)])

    constants = {f"column_{name}": value for name, value in column.summary.items()}
    constants |= {"column_strength": traits[0, 0], "examples": knowledge.channel.examples}
    constants |= {"column_misspelt": column.known.counts[column.misspelt].sum() / max(column.size, 1)}
    constants |= dict(zip(("column_listed", "column_strange"), words.usual_familiarity[position], strict=True))
    features = {name: trait[values] for name, trait in suspects.described.traits.items()}
    features |= dict(zip(("listed", "strange_words", "rarest_word"), familiar[inverse].T, strict=True))
    return (
        features
        | {name: np.broadcast_to(np.float32(value), len(values)) for name, value in constants.items()}
        | {f"chief_{name}": trait[chief] for name, trait in zip(_DEPENDENCY_TRAITS, traits, strict=True)}
        | {
            "peers": suspects.peers,
            "share": share,
            "count_excess": np.log(suspects.peers + 2) - column.summary["typical_count"],
            "length_ratio": features["length"] / max(column.summary["length"], 1),
            "fluency_excess": features["fluency"] - column.summary["fluency"],
            "worst_excess": features["worst_character"] - column.summary["worst_character"],
            "shape_ratio": features["shape_share"] / (column.summary["shape_share"] + 1e-3),
            "cohesion": cohesion,
            "clumping": (cohesion - share) / (1.001 - share),
            "disorder": profile.disorder[position].take(values, mode="clip"),
            "elsewhere": suspects.elsewhere / (suspects.peers + 1),
            "has_home": suspects.home >= 0,
            "mark": np.array(marked)[inverse],
            "voices": informed.sum(0),
            "best_lift": lifts.max(0, initial=0),
            "worst_lift": lifts.min(0, initial=0),
            "company": (np.log1p(together) * traits[0, :-1, None]).sum(0),
            "most_together": together.max(0, initial=0),
            "chief_others": _at(context.others, chief),
            "chief_share": _at(together / np.maximum(context.others, 1), chief),
            "chief_blanks": _at(context.blanks / np.maximum(context.others, 1), chief),
        }
    )
