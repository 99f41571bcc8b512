"""Codes that lost their leading zeros, or whose marks differ from the others'. They are converted after a label."""

import re
from collections import Counter

import numpy as np

from cellmend.detect.conventions.convention import LIKELY, POSSIBLE, Check, Convention
from cellmend.detect.legacy import Opinion
from cellmend.profile.letters import layout
from cellmend.wording import quote

# A column holds padded codes if this share of its characters are digits, this share of its cells has one width, fewer
# than this share are wider, and this share begin with a zero. At most this many zeros are put back.
ALL_DIGITS, ONE_WIDTH, WIDER, ZEROS, MOST_LOST = 0.95, 0.6, 0.02, 0.02, 2
# A column holds patterned codes if this share of its characters are digits, and its cells' shapes have this share.
SOME_DIGITS, SHARED_SHAPE = 0.25, 0.4
# Marks vary for good reasons, so a pattern needs this share of the values surveyed with its characters, and this many.
CLEAR_MAJORITY, LEAST_VALUES, SURVEYED_VALUES = 0.85, 8, 1_000

_RUNS = re.compile(r"[A-Za-z0-9]+")


def lost_zeros(convention: Convention) -> Check | None:
    column = convention.column
    lengths = column.norms.forms["length"].rows
    width = int(lengths.keys[lengths.counts.argmax()])
    if column.summary["digits"] < ALL_DIGITS or width < 3 or lengths.counts.max() < ONE_WIDTH * column.filled:
        return None
    longer = lengths.counts[lengths.keys > width].sum() > WIDER * column.filled
    zeros = convention.share(
        [text for text in column.known.texts if len(text) == width and text[0] == "0" and text.isdigit()]
    )
    if longer or zeros < ZEROS:
        return None

    def check(texts: list[str]) -> dict[str, Opinion]:
        reason = f"most values in this column have {width} digits, and {zeros:.0%} begin with a zero"
        short = [text for text in texts if text.isdigit() and width - MOST_LOST <= len(text) < width and text[0] != "0"]
        # A digit may also have been dropped, unless the padded value is there as well.
        chances = {text: LIKELY if convention.count(text.zfill(width)) else POSSIBLE for text in short}
        return {text: Opinion(chance, "format", reason, text.zfill(width), chance) for text, chance in chances.items()}

    return check


def separators(convention: Convention) -> Check | None:
    """Codes and phone numbers whose characters fit the column's pattern, but whose spaces and marks do not."""
    column = convention.column
    if column.summary["digits"] < SOME_DIGITS or column.numbers.prevail or column.summary["shape_share"] < SHARED_SHAPE:
        return None
    step = 1 + len(column.known.texts) // SURVEYED_VALUES
    patterns: dict[str, Counter[str]] = {}
    for text in column.known.texts[::step]:
        patterns.setdefault("".join(_RUNS.findall(pattern := layout(text))), Counter())[pattern] += 1
    usual = {
        content: seen.most_common(1)[0][0]
        for content, seen in patterns.items()
        if seen.total() >= LEAST_VALUES and max(seen.values()) >= CLEAR_MAJORITY * seen.total() and len(content) > 3
    }
    right = set(usual.values())

    def check(texts: list[str]) -> dict[str, Opinion]:
        opinions = {}
        for text in texts if usual else ():
            own = layout(text)
            pattern = None if own in right else usual.get("".join(_RUNS.findall(own)))
            if pattern and _compatible(own, pattern):
                characters = iter("".join(_RUNS.findall(text)))
                truth = "".join(next(characters) if mark.isalnum() and mark.isascii() else mark for mark in pattern)
                opinions[text] = Opinion(
                    LIKELY, "format", f"values like this one are usually written {quote(pattern)}", truth, LIKELY
                )
        return opinions

    return check


def _compatible(one: str, other: str) -> bool:
    """Whether two layouts differ in idle marks alone, and split their digits alike where both split them."""
    if set(one + other) - set("Aa9 ()-./:_") or ("-" in (one[0], other[0]) and one[0] != other[0]):
        return False
    cuts = [set(np.cumsum([len(run) for run in re.findall(r"9+|[Aa]+", each)]).tolist()) for each in (one, other)]
    marks = [re.findall(r"(?<=9)\.(?=9)|-(?<![9Aa)]-)(?=9)", each) for each in (one, other)]
    return (cuts[0] <= cuts[1] or cuts[1] <= cuts[0]) and (marks[0] == marks[1] or len(marks[0]) > 1 + len(marks[1]))
