"""How a value differs from a candidate, and how well the table's noise explains the difference."""

from collections.abc import Sequence
from itertools import chain
from zlib import crc32

import numpy as np
from rapidfuzz.distance import Indel, Postfix, Prefix

from cellmend.noise.channel import Channel, manner
from cellmend.profile.near import pairwise
from cellmend.profile.traits import Features
from cellmend.table import Ints

_FLAGS = (
    "added",
    "dropped",
    "digits_changed",
    "letters_changed",
    "no_marks_changed",
    "case_only",
    "uniform",
    "reordered",
    "seen",
    "marked",
    "truth_marked",
    "manner",
    "edit_pattern",
)


def describe_edits(truths: Sequence[str], values: Sequence[str], apart: Ints, channel: Channel) -> Features:
    """`apart` holds the edit distance of each pair."""
    heads, tails = (pairwise(scorer.similarity, truths, values) for scorer in (Prefix, Postfix))
    lengths = np.array([list(map(len, truths)), list(map(len, values))])
    tails = np.minimum(tails, lengths.min(0) - heads)
    pieces = [
        (truth[head : len(truth) - tail], value[head : len(value) - tail])
        for truth, value, head, tail in zip(truths, values, heads.tolist(), tails.tolist(), strict=True)
    ]
    place: dict[tuple[str, str], int] = {}
    which = [place.setdefault(piece, len(place)) for piece in pieces]
    described = chain.from_iterable(_describe(old, new, channel) for old, new in place)
    flags = np.fromiter(described, np.float32).reshape(-1, len(_FLAGS))[which]
    edits = {
        "distance": apart,
        "similarity": 1 - pairwise(Indel.distance, truths, values) / np.maximum(lengths.sum(0), 1),
        "head": heads,
        "tail_kept": tails,
    }
    return {name: each.astype(np.float32) for name, each in edits.items()} | dict(zip(_FLAGS, flags.T, strict=True))


def _describe(old: str, new: str, channel: Channel) -> tuple[float, ...]:
    """Describe the exchange of the differing middle `old` for `new`."""
    added, dropped = len(new), len(old)
    reordered = uniform = case_only = False
    if added == dropped:
        case_only = old.lower() == new.lower()
        reordered = added > 1 and sorted(old) == sorted(new)
        uniform = added > 1 and old.replace(old[0], new[0]) == new
        if uniform:
            old, new = old[0], new[0]
    both = old + new
    return (
        added,
        dropped,
        both.isdigit(),
        both.isalpha(),
        both.isalnum(),
        case_only,
        uniform,
        reordered,
        channel.edits.get((old, new), 0.0),  # type: ignore[call-overload]
        channel.marks.get(new, 0.0),
        channel.marks.get(old, 0.0),
        channel.manners.get(manner(old, new), 0.0),
        # Names the kind of edit by what it leaves or, failing that, by what it takes. It fits a float32.
        crc32((new or "\0" + old).encode("utf-8", "replace")) >> 8,
    )
