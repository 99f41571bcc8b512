"""Which values a rewrite is meant for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from cellmend.profile.letters import layout, shape

_NUMBER = re.compile(r"[0-9]{1,15}(?:\.[0-9]+)?")
_VIEWS = {
    "anything": lambda text: "",
    "last word": lambda text: layout(text.rpartition(" ")[2]),
    "shape": shape,
    "layout": layout,
}


class Guard(Protocol):
    def __call__(self, text: str) -> bool: ...


@dataclass(frozen=True)
class Alike:
    """Holds for texts that look, in one view, like one of the examples."""

    view: str
    seen: frozenset[str]

    def __call__(self, text: str) -> bool:
        return _VIEWS[self.view](text) in self.seen


@dataclass(frozen=True)
class Within:
    """Holds for texts whose number at some place lies between two bounds."""

    place: int
    low: float
    high: float

    def __call__(self, text: str) -> bool:
        numbers = _numbers(text)
        return self.place < len(numbers) and self.low < numbers[self.place] < self.high


def _numbers(text: str) -> list[float]:
    return list(map(float, _NUMBER.findall(text)))


def guards(examples: Sequence[str], exceptions: Sequence[str]) -> Iterator[Guard]:
    """Guards that hold for all the examples, widest first. A range reaches halfway to the nearest exception."""
    for view, look in _VIEWS.items():
        yield Alike(view, frozenset(map(look, examples)))
    inside, outside = list(map(_numbers, examples)), list(map(_numbers, exceptions))
    ranges = []
    for place in range(min(map(len, inside)) if exceptions and len(examples) > 1 else 0):
        low, high = min(each[place] for each in inside), max(each[place] for each in inside)
        others = [each[place] for each in outside if place < len(each)]
        below, above = (
            max((n for n in others if n < low), default=None),
            min((n for n in others if n > high), default=None),
        )
        bounds = -1.0 if below is None else (below + low) / 2, float("inf") if above is None else (above + high) / 2
        margin = max(0 if below is None else low - below, 0 if above is None else above - high) / (high - low + 1)
        ranges.append((margin, Within(place, *bounds)))
    yield from (guard for _, guard in sorted(ranges, key=lambda each: -each[0]))
