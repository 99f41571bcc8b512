"""Show a value so that nothing in it hides, and mark the characters in which two values differ."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

LONGEST = 120  # Characters shown of one value.
PADDING = re.compile("^ +| {2,}| $")
# Aligning takes time in the product of the lengths, so longer differences are marked whole.
LONGEST_ALIGNED = 2_000
# If less of the shorter value is kept than this, letters agree by chance, and marking the others would be noise.
LEAST_ALIKE = 0.5


class Run(NamedTuple):
    text: str
    differs: bool


def visible(text: str | None, longest: int = LONGEST) -> str:
    r"""Text cut to length, with padding and unprintable characters spelt out.

    >>> print(visible(" a b\t\u200b"))
    ␣a b\t\u200b
    """
    text = text or ""
    cut = text if len(text) <= longest else text[: longest - 1] + "…"
    return PADDING.sub(lambda spaces: "␣" * len(spaces[0]), _spelt(cut))


def _spelt(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def differences(before: str, after: str, context: int) -> tuple[list[Run], list[Run]]:
    """Both values as runs of text. In long ones, `context` characters are kept on each side of a difference.

    >>> [[run.text for run in side if run.differs] for side in differences("Lyxn ", "Lyon", 10)]
    [['x', '␣'], ['o']]
    """
    shorter, longer = sorted([len(before), len(after)])
    if longer > LONGEST_ALIGNED or Levenshtein.similarity(before, after) < LEAST_ALIKE * shorter:
        return [Run(visible(before), True)], [Run(visible(after), True)]
    steps = Levenshtein.opcodes(before, after)
    return (
        _runs([Run(before[step.src_start : step.src_end], step.tag != "equal") for step in steps], context),
        _runs([Run(after[step.dest_start : step.dest_end], step.tag != "equal") for step in steps], context),
    )


def _runs(runs: list[Run], context: int) -> list[Run]:
    long, room = sum(len(run.text) for run in runs) > 2 * context, LONGEST + 2 * context
    shown: list[Run] = []
    for at, (text, differs) in enumerate(runs):
        if room <= 0:
            return [*shown, Run("…", False)]
        head, tail = context * (at > 0), context * (at < len(runs) - 1)
        if long and not differs and len(text) > head + tail + 1:
            text = f"{text[:head]}…{text[len(text) - tail :]}"
        if text:
            shown.append(Run(visible(text) if differs else _spelt(text), differs))
            room -= len(shown[-1].text)
    return shown
