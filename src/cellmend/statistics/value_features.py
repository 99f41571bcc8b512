"""What a suspect's value and its column say, whatever the rest of its row holds."""

import numpy as np

from cellmend.profile.near import pick
from cellmend.profile.traits import Features
from cellmend.statistics.state import FittedState
from cellmend.statistics.suspects import Suspects

# A piece of text that a smaller share of the table's edits leave behind is not looked for.
LEAST_MARK = 0.04


def value_features(state: FittedState, suspects: Suspects) -> Features:
    profile, position, values = state.profile, suspects.position, suspects.values
    column, described = profile.columns[position], suspects.described
    share = suspects.leave_one_out_count / max(column.size, 1)
    cohesion = profile.cohesion[position].take(values, mode="clip")
    groups = suspects.context.positions
    features = {name: trait[values] for name, trait in described.traits.items()}
    constants = _column_features(state, position)
    repeated = np.array(list(constants.values()), np.float32)[:, None]
    features |= zip(constants, np.broadcast_to(repeated, (len(constants), len(values))), strict=True)
    return (
        features
        | _text_features(state, suspects)
        | {
            "leave_one_out_count": suspects.leave_one_out_count,
            "share": share,
            "count_excess": np.log(suspects.leave_one_out_count + 2) - column.summary["typical_count"],
            "length_ratio": features["length"] / max(column.summary["length"], 1),
            "fluency_excess": features["fluency"] - column.summary["fluency"],
            "worst_excess": features["worst_character"] - column.summary["worst_character"],
            "shape_ratio": features["shape_share"] / (column.summary["shape_share"] + 1e-3),
            "cohesion": cohesion,
            "clumping": (cohesion - share) / (1.001 - share),
            "disorder": profile.disorder[position].take(values, mode="clip"),
            "elsewhere": suspects.elsewhere / (suspects.leave_one_out_count + 1),
            "has_home": suspects.home >= 0,
            "separation": state.separation(position, values),
            "group_separation": state.separation(position, values, groups[0]) if len(groups) else share * np.nan,
        }
    )


def _column_features(state: FittedState, position: int) -> dict[str, float]:
    column, (listed, strange) = state.profile.columns[position], state.profile.words.usual_familiarity[position]
    return {f"column_{name}": value for name, value in column.summary.items()} | {
        "column_misspelt": column.known.counts[column.misspelt].sum() / max(column.size, 1),
        "column_listed": listed,
        "column_strange": strange,
        "examples": state.channel.examples,
    }


def _text_features(state: FittedState, suspects: Suspects) -> Features:
    """Those that take Python, and so are worked out once for each distinct value."""
    distinct, inverse = np.unique(suspects.values, return_inverse=True)
    texts, counted = pick(suspects.described.texts, distinct), (suspects.described.counts[distinct] > 0).tolist()
    marked = np.zeros(len(texts))
    for mark, weight in state.channel.marks.items():
        if mark and weight > LEAST_MARK:
            marked = np.maximum(marked, weight * np.array([mark in text for text in texts]))
    familiarity = state.profile.words.familiarity
    familiar = np.array([familiarity(text, suspects.position, own) for text, own in zip(texts, counted, strict=True)])
    names = ("listed", "strange_words", "rarest_word")
    return dict(zip(names, familiar[inverse].T, strict=True)) | {"mark": marked[inverse]}
