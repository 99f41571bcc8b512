"""HoloDetect's Algorithms 2 and 3: how likely each transformation is, overall and for one value."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from cellmend.noise.transformations import Transformation, learn_transformations

Placement = Literal["anywhere", "everywhere", "start", "end"]


@dataclass(frozen=True)
class NoisePolicy:
    """A noisy channel learned from examples of errors.

    The paper applies a transformation once, at a random place. Real noise often hits every occurrence, or one end
    of the text, so `placements` keeps what each example did when it had a choice of places.

    >>> policy = NoisePolicy.learn([("10018", "x00x8"), ("cat", "cot")])
    >>> policy.given("131")
    {Transformation(old='1', new='x'): 1.0}
    >>> policy.spoil("131", np.random.default_rng(0))
    'x3x'
    """

    probabilities: Mapping[Transformation, float]
    placements: Mapping[Transformation, tuple[Placement, ...]]

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, str]]) -> Self:
        """Algorithm 2, from (truth, value) pairs. The likeliest transformation comes first."""
        counts: Counter[Transformation] = Counter()
        placements: defaultdict[Transformation, list[Placement]] = defaultdict(list)
        for (truth, value), repeats in Counter(examples).items():
            for transformation, times in Counter(learn_transformations(truth, value)).items():
                counts[transformation] += times * repeats
                if truth.count(transformation.old) > 1:
                    placements[transformation] += [_placement(transformation, truth, value)] * repeats
        total = counts.total()
        return cls(
            {transformation: count / total for transformation, count in counts.most_common()},
            {transformation: tuple(seen) for transformation, seen in placements.items()},
        )

    def __len__(self) -> int:
        return len(self.probabilities)

    def given(self, value: str) -> dict[Transformation, float]:
        """Algorithm 3: the distribution over the transformations that apply to `value`, likeliest first."""
        fitting = [item for old, items in self._by_old.items() if old in value for item in items]
        mass = sum(probability for _, probability in fitting)
        fitting.sort(key=lambda item: -item[1])
        return {transformation: probability / mass for transformation, probability in fitting}

    def spoil(self, value: str, rng: np.random.Generator) -> str | None:
        """Draw an error for `value`, or None if no transformation applies to it."""
        distribution = self.given(value)
        if not distribution:
            return None
        left = rng.random()
        for transformation, probability in distribution.items():  # noqa: B007
            left -= probability
            if left < 0:
                break
        seen = self.placements.get(transformation) or self._usual_placements
        return apply(transformation, value, seen[int(rng.random() * len(seen))], rng)

    @cached_property
    def _by_old(self) -> dict[str, list[tuple[Transformation, float]]]:
        groups = defaultdict(list)
        for transformation, probability in self.probabilities.items():
            groups[transformation.old].append((transformation, probability))
        return groups

    @cached_property
    def _usual_placements(self) -> tuple[Placement, ...]:
        """For a transformation whose own examples had one place only: what the other exchanges did."""
        seen = tuple(p for transformation, ps in self.placements.items() if transformation.old for p in ps)
        return seen or ("anywhere",)


def apply(transformation: Transformation, value: str, placement: Placement, rng: np.random.Generator) -> str:
    """Apply a transformation whose left side occurs in `value`."""
    old, new = transformation
    if placement == "everywhere" and old:
        return value.replace(old, new)
    if placement == "start":
        place = value.find(old)
    elif placement == "end":
        place = value.rfind(old)
    else:
        places = _occurrences(old, value)
        place = places[int(rng.random() * len(places))]
    return value[:place] + new + value[place + len(old) :]


def _occurrences(part: str, text: str) -> Sequence[int]:
    if not part:
        return range(len(text) + 1)
    places = [text.find(part)]
    while (place := text.find(part, places[-1] + 1)) >= 0:
        places.append(place)
    return places


def _placement(transformation: Transformation, truth: str, value: str) -> Placement:
    old, new = transformation
    if old and truth.replace(old, new) == value:
        return "everywhere"
    if truth.startswith(old) and new + truth.removeprefix(old) == value:
        return "start"
    if truth.endswith(old) and truth.removesuffix(old) + new == value:
        return "end"
    return "anywhere"
