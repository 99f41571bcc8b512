"""HoloDetect's Algorithm 4: manufacture errors from correct values until the training set is balanced."""

from collections.abc import Callable, Sequence

import numpy as np

# Gives the spoiled text of the correct example at an index, or None where no transformation applies.
Spoil = Callable[[int, np.random.Generator], str | None]

# Draws allowed for each error wanted. The paper's loop never ends when the policy applies to no value.
DRAWS_PER_ERROR = 20


def errors_wanted(correct: int, wrong: int, alpha: float) -> int:
    """How many errors to add so that they make up the share `alpha`. At one half this is the paper's p - n.

    >>> errors_wanted(correct=100, wrong=4, alpha=0.5)
    96
    """
    if not 0 <= alpha < 1:
        raise ValueError(f"alpha is a share of errors, from 0 to below 1, not {alpha}")
    return max(round(correct * alpha / (1 - alpha)) - wrong, 0)


def augment(
    correct: Sequence[str], wrong: int, spoil: Spoil, alpha: float, rng: np.random.Generator
) -> list[tuple[int, str]]:
    """Return (index into `correct`, spoiled text) pairs. `wrong` counts the real errors in the training set."""
    wanted = errors_wanted(len(correct), wrong, alpha)
    made: list[tuple[int, str]] = []
    for _ in range(DRAWS_PER_ERROR * wanted):
        index = int(rng.random() * len(correct))
        spoiled = spoil(index, rng)
        if spoiled is not None and spoiled != correct[index]:
            made.append((index, spoiled))
            if len(made) == wanted:
                break
    return made
