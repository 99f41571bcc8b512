"""Count what a column's texts show."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Choice = TypeVar("Choice", bound=Hashable)


def leader(votes: Iterable[tuple[Choice | None, int]], share: float = 0) -> Choice | None:
    """The choice with more rows than any other and at least this share of them. None is no vote."""
    rows: Counter[Choice] = Counter()
    for choice, count in votes:
        if choice is not None:
            rows[choice] += count
    ranked = rows.most_common(2)
    clear = ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]) and ranked[0][1] >= share * rows.total()
    return ranked[0][0] if clear else None


def spread(texts: list[str], counts: Mapping[str, int], most: int) -> dict[str, int]:
    """The commonest texts and some of the rest, each with the rows that it stands for."""
    step = 1 + len(texts) // most
    return {text: counts[text] for text in texts[: most // 2]} | {
        text: counts[text] * step for text in texts[most // 2 :: step]
    }
