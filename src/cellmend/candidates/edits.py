"""How a value differs from a candidate, and how well the table's noise explains the difference."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from rapidfuzz.distance import Indel, Postfix, Prefix

from cellmend.noise.channel import Channel
from cellmend.noise.transformations import Transformation
from cellmend.profile.column import Features
from cellmend.profile.near import distances, pairwise

_FLAGS = (
    "added",
    "dropped",
    "digits_changed",
    "letters_changed",
    "case_only",
    "uniform",
    "reordered",
    "seen",
    "marked",
    "truth_marked",
    "habit",
)


def describe_edits(truths: Sequence[str], values: Sequence[str], channel: Channel) -> Features:
    heads, tails = (pairwise(scorer.similarity, truths, values) for scorer in (Prefix, Postfix))
    lengths = np.array([list(map(len, truths)), list(map(len, values))])
    tails = np.minimum(tails, lengths.min(0) - heads)
    pieces = [
        (truth[head : len(truth) - tail], value[head : len(value) - tail])
        for truth, value, head, tail in zip(truths, values, heads.tolist(), tails.tolist(), strict=True)
    ]
    described = {piece: _describe(*piece, channel) for piece in set(pieces)}
    flags = np.array([described[piece] for piece in pieces], np.float32).reshape(-1, len(_FLAGS))
    edits = {
        "distance": distances(truths, values),
        "similarity": 1 - pairwise(Indel.distance, truths, values) / np.maximum(lengths.sum(0), 1),
        "head": heads,
        "tail_kept": tails,
    }
    return {name: each.astype(np.float32) for name, each in edits.items()} | dict(zip(_FLAGS, flags.T, strict=True))


def _describe(old: str, new: str, channel: Channel) -> tuple[float, ...]:
    """Describe the exchange of the differing middle `old` for `new`."""
    added, dropped = len(new), len(old)
    reordered = 1 < added == dropped and sorted(old) == sorted(new)
    case_only = old.lower() == new.lower()
    uniform = False
    if added == dropped > 1 and len(swaps := {pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]}) == 1:
        uniform, (old, new) = True, swaps.pop()
    both = (old + new)[:20]
    return (
        added,
        dropped,
        sum(map(str.isdigit, both)) / max(len(both), 1),
        sum(map(str.isalpha, both)) / max(len(both), 1),
        case_only,
        uniform,
        reordered,
        channel.edits.get(Transformation(old, new), 0.0),
        channel.marks.get(new, 0.0),
        channel.marks.get(old, 0.0),
        # Names the kind of edit by what it leaves or, failing that, by what it takes. It fits a float32.
        crc32((new or "\0" + old).encode(errors="replace")) >> 8,
    )
