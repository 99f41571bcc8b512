"""Which values a converter is meant for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Protocol

from cellmend.profile.letters import layout, shape

# A lone correction of a number or code, among this many correct cells, speaks only for values laid out just like it.
EXCEPTIONAL = 5

_NUMBER = re.compile(r"[0-9]{1,15}(?:\.[0-9]+)?")
_VIEWS = {
    "anything": lambda text: "",
    "shape": shape,
    "layout": layout,
}


class TextGuard(Protocol):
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
    """Holds for texts whose numbers lie within bounds, each given as (place, low, high)."""

    bounds: tuple[tuple[int, float, float], ...]

    def __call__(self, text: str) -> bool:
        numbers = _numbers(text)
        return all(place < len(numbers) and low < numbers[place] < high for place, low, high in self.bounds)


def _numbers(text: str) -> list[float]:
    return list(map(float, _NUMBER.findall(text)))


ANYTHING = Alike("anything", frozenset({""}))


def guards(examples: Sequence[str], exceptions: Sequence[str], confirmed: int) -> Iterator[TextGuard]:
    """Guards that hold for all the examples, widest first. `confirmed` counts the column's cells known to be right."""
    if len(examples) == 1 and confirmed >= EXCEPTIONAL and any(map(str.isdigit, examples[0])) and len(examples[0]) < 30:
        yield Alike("layout", frozenset(map(layout, examples)))
        return
    yield ANYTHING
    if len(examples) > 1 and (box := _box(examples, exceptions)):
        yield box
    for view, look in list(_VIEWS.items())[1:]:
        yield Alike(view, frozenset(map(look, examples)))


def _box(examples: Sequence[str], exceptions: Sequence[str]) -> Within | None:
    """Shut out each exception by the number in which it lies farthest from the examples, halfway between them."""
    if len(shapes := set(map(shape, examples))) > 1 or not shapes.issuperset(map(shape, exceptions)):
        return None
    spans = [(min(numbers), max(numbers)) for numbers in zip(*map(_numbers, examples), strict=False)]
    bounds = []
    for exception in exceptions if spans else ():
        gaps = [
            (max(low - number, number - high) / (high - low + 1), place, number)
            for place, ((low, high), number) in enumerate(zip(spans, _numbers(exception), strict=False))
        ]
        gap, place, number = max(gaps)
        low, high = spans[place]
        if gap > 0:
            bounds.append((place, (number + low) / 2, inf) if number < low else (place, -inf, (number + high) / 2))
    return Within(tuple(bounds)) if bounds else None
