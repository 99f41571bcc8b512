"""Show a value so that nothing in it hides, and mark the characters in which two values differ."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

# Characters shown of one value. Around a difference in a longer one, this much context is kept on each side.
LONGEST, CONTEXT = 120, 24
# Aligning takes time in the product of the lengths, so longer differences are marked whole.
LONGEST_ALIGNED = 2_000
# Values less alike than this share letters by chance, and marking those would be noise.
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
    inner = cut.strip(" ")
    before = len(cut) - len(cut.lstrip(" "))
    return "␣" * before + _spelt(inner).replace("  ", "␣␣") + "␣" * (len(cut) - len(inner) - before)


def _spelt(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def differences(before: str, after: str) -> tuple[list[Run], list[Run]]:
    """Both values as runs of text.

    >>> [[run.text for run in side if run.differs] for side in differences("Lyxn ", "Lyon")]
    [['x', '␣'], ['o']]
    """
    if max(len(before), len(after)) > LONGEST_ALIGNED or Levenshtein.normalized_similarity(before, after) < LEAST_ALIKE:
        return [Run(visible(before), True)], [Run(visible(after), True)]
    steps = Levenshtein.opcodes(before, after)
    return (
        _runs([Run(before[step.src_start : step.src_end], step.tag != "equal") for step in steps]),
        _runs([Run(after[step.dest_start : step.dest_end], step.tag != "equal") for step in steps]),
    )


def _runs(runs: list[Run]) -> list[Run]:
    long, room = sum(len(run.text) for run in runs) > LONGEST, 2 * LONGEST
    shown: list[Run] = []
    for text, differs in runs:
        if room <= 0:
            return [*shown, Run("…", False)]
        if differs:
            text = visible(text)
        else:
            text = _spelt(f"{text[:CONTEXT]}…{text[-CONTEXT:]}" if long and len(text) > 2 * CONTEXT else text)
        shown += [Run(text, differs)] * bool(text)
        room -= len(text)
    return shown
