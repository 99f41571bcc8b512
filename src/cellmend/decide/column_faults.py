"""Faults of whole columns, found by comparing a table with the one that a model was fitted to.

Sound files differ too, and their rows are no independent draws. So a change is a fault only if it is far beyond what
the fitted table shows between its own runs of rows.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cellmend.decide.faults import CHANCE, Fault
from cellmend.errors import shown
from cellmend.profile.column import ColumnProfile
from cellmend.profile.table import Profile
from cellmend.profile.table_counts import ValueCounts
from cellmend.table import Bools, Column, Floats, Ints
from cellmend.types.dates import DateType
from cellmend.types.numbers import NumberType
from cellmend.types.placeholders import NULL, WORD, placeholder
from cellmend.types.times import TimeType
from cellmend.wording import counted

# The distinct texts of a column that are compared. More changes few verdicts, and is slower on a wide table.
COMPARED_TEXTS = 200
# A column that was filled in fewer rows than this share may well be empty in a whole file.
LEAST_FILLED = 0.25
# A cell votes for the column in which its text is this many times likelier. A column has moved if this share of its
# cells vote for another, and hardly any for itself. Lower finds swaps of columns that are more alike.
LIKELIER, MOVED_SHARE, STAYED_SHARE, FEWEST_VOTES = 4, 0.5, 0.1, 3
# A new value is taken to be one of this many texts of its shape, and a new shape one of this many shapes.
TEXTS_OF_A_SHAPE, SHAPES = 10_000, 1_000
# Columns that are searched for a column's new place, at most. The search is quadratic.
MOST_MOVED = 60
# A column had a type if this share of its cells were of it, and has lost it below the second share.
TYPED_SHARE, UNTYPED_SHARE, FEWEST_UNTYPED = 0.95, 0.2, 3
# Numbers are rescaled if their median moves by this many powers of ten, and by this many times what it moves within
# the fitted table, while their quartiles move with it to within the third figure.
RESCALED_DECADES, BEYOND_OWN, QUARTILE_DECADES = 0.85, 2, 0.5
FEWEST_NUMBERS, RUNS = 5, 8
# Numbers that follow the row order with this correlation, such as a running total, may go on to any size.
TREND = 0.5

_RUN = re.compile(r"\d+|[^\W\d_]+")


def _shape(text: str) -> str:
    """Its marks, with each word's case and each number's length.

    >>> _shape("Suite 12B"), _shape("0.25")
    ('Aa 99A', '9.99')
    """

    def run(found: re.Match[str]) -> str:
        return "9" * len(found[0]) if found[0].isdigit() else "A" if found[0].isupper() else "Aa"

    return _RUN.sub(run, text[:40])[:12]


def _is_blank(text: str) -> bool:
    return not text.strip() or placeholder(text.strip()) in (NULL, WORD)


def _filled_sample(texts: Sequence[str], counts: Ints) -> Counter[str]:
    """The commonest texts and some of the others, each with the rows that it stands for."""
    order = np.argsort(-counts, kind="stable").tolist()
    half = COMPARED_TEXTS // 2
    step = 1 + max(len(order) - half, 0) // half
    rows = [(at, 1) for at in order[:half]] + [(at, step) for at in order[half::step]]
    return Counter({texts[at]: int(counts[at]) * n for at, n in rows if counts[at] and not _is_blank(texts[at])})


@dataclass(frozen=True, eq=False)
class ColumnPair:
    """A column's `profile` and sampled rows `before`, and its sampled rows `now`."""

    profile: ColumnProfile
    before: Column
    now: Column

    @property
    def name(self) -> str:
        return self.profile.name

    @cached_property
    def old_texts(self) -> Counter[str]:
        return _filled_sample(self.before.distinct(), self.before.counts())

    @cached_property
    def new_texts(self) -> Counter[str]:
        return _filled_sample(self.now.distinct(), self.now.counts())

    @cached_property
    def _shapes(self) -> Mapping[str, float]:
        """The chance that a cell holds a given new text of each shape, by Good and Turing's estimate."""
        shapes: Counter[str] = Counter()
        for text, rows in self.old_texts.items():
            shapes[_shape(text)] += rows
        novel = (int((self.before.counts() == 1).sum()) + 1) / (self.old_texts.total() + 1)
        each = min(novel, 1) / (shapes.total() + 1) / TEXTS_OF_A_SHAPE
        return {shape: (rows + 1) * each for shape, rows in shapes.items()} | {"": each / SHAPES}

    def chances(self, texts: Mapping[str, str]) -> Floats:
        """How likely the fitted column is to hold each text, given with its shape. One seen once counts as new."""
        novel = [self._shapes.get(shape, self._shapes[""]) for shape in texts.values()]
        seen: Floats = np.maximum(self.profile.vocabulary.rows(texts) - 1, 0) / self.profile.size + novel
        return seen

    @cached_property
    def shaped(self) -> dict[str, str]:
        return {text: _shape(text) for text in self.new_texts}

    @cached_property
    def weights(self) -> Floats:
        return np.array([rows / self.new_texts.total() for rows in self.new_texts.values()])

    @cached_property
    def own_chances(self) -> Floats:
        return self.chances(self.shaped)

    @cached_property
    def surprise(self) -> float:
        """How much less likely its cells are than those of the fitted column, in logs."""
        old, rows = self.old_texts, np.array(list(self.old_texts.values()))
        usual = np.log(self.chances({text: _shape(text) for text in old})) @ rows / rows.sum()
        return float(usual - np.log(self.own_chances) @ self.weights)

    def votes_for(self, other: "ColumnPair") -> float:
        """The share of its cells that look like those of the other column, or 0 if that is not plain."""
        ratio = other.chances(self.shaped) / self.own_chances
        moved, stayed = self.weights @ (ratio > LIKELIER), self.weights @ (ratio < 1 / LIKELIER)
        enough = moved * self.new_texts.total() >= FEWEST_VOTES
        return float(moved) if enough and moved >= MOVED_SHARE and stayed <= STAYED_SHARE else 0.0


def column_faults(profile: Profile, met: ValueCounts, present: Collection[str]) -> Iterator[Fault]:
    """`met` counts the new table in the model's columns, of which it has those that are `present`."""
    sample = profile.table_counts.sample
    if not len(sample) or not met.size:
        return
    pairs = [ColumnPair(*each) for each in zip(profile.columns, sample.columns, met.sample.columns, strict=True)]
    homes = _moved([pair for pair in pairs if pair.name in present and pair.new_texts and pair.old_texts])
    for pair, counts in zip(pairs, met.frames, strict=True):
        if pair.name not in present:
            continue
        if pair.name in homes:
            yield Fault("moved-column", pair.name, f"{shown(pair.name)} holds the values of {shown(homes[pair.name])}")
        elif not pair.new_texts:
            if all(map(_is_blank, counts["text"])):
                yield from _blank(pair, met.size)
        else:
            yield from [*_wrong_type(pair)] or _rescaled(pair)


def _moved(pairs: Sequence[ColumnPair]) -> dict[str, str]:
    """The columns that hold another's values while that one has lost its own too, each with the other."""
    strangest = sorted(pairs, key=lambda pair: -pair.surprise)[:MOST_MOVED]
    if not strangest or strangest[0].surprise < math.log(LIKELIER):
        return {}
    homes = {}
    for pair in strangest:
        votes = {other.name: pair.votes_for(other) for other in strangest if other is not pair}
        homes[pair.name] = sorted(filter(votes.get, votes), key=lambda name: -votes[name])
    while lone := [name for name, others in homes.items() if not homes.keys() & others]:
        homes = {name: others for name, others in homes.items() if name not in lone}
    wanted = {other for others in homes.values() for other in others}
    return {name: next(filter(homes.__contains__, others)) for name, others in homes.items() if name in wanted}


def _chance_of_run(marked: Bools, rows: float) -> float:
    """That so many consecutive rows are all marked, if marks follow one another as they do here (a Markov chain)."""
    follows = (int((marked[1:] & marked[:-1]).sum()) + 0.5) / (int(marked[:-1].sum()) + 1)
    return float((marked.sum() + 0.5) / (len(marked) + 1) * follows ** max(rows - 1, 0))


def _blank(pair: ColumnPair, rows: int) -> Iterator[Fault]:
    blank = np.array(list(map(_is_blank, pair.before.distinct())))[pair.before.codes]
    sampled = rows * len(blank) / pair.profile.size if blank.any() else rows
    if 1 - blank.mean() >= LEAST_FILLED and _chance_of_run(blank, sampled) < CHANCE:
        found = f"{shown(pair.name)} is blank in all {counted(rows, 'row')}"
        yield Fault("blank-column", pair.name, f"{found}, against {blank.mean():.0%} of the rows before")


def _wrong_type(pair: ColumnPair) -> Iterator[Fault]:
    kind, now = pair.profile.type, pair.new_texts
    if not isinstance(kind, NumberType | DateType | TimeType):
        return
    unfit = Counter({text: rows for text, rows in now.items() if not kind.read(text.strip())})
    if unfit.total() < max((1 - UNTYPED_SHARE) * now.total(), FEWEST_UNTYPED):
        return
    if sum(n for text, n in pair.old_texts.items() if kind.read(text.strip())) >= TYPED_SHARE * pair.old_texts.total():
        example = shown(unfit.most_common(1)[0][0])
        yield Fault("wrong-type", pair.name, f"{shown(pair.name)} holds values such as {example}, and no {kind.name}")


def _rescaled(pair: ColumnPair) -> Iterator[Fault]:
    before, now = (_decades(pair.profile, column) for column in (pair.before, pair.now))
    if min(len(np.unique(before)), len(np.unique(now))) < FEWEST_NUMBERS:
        return
    quartiles = np.quantile(now, [0.25, 0.5, 0.75]) - np.quantile(before, [0.25, 0.5, 0.75])
    shift = float(quartiles[1])
    if abs(shift) < RESCALED_DECADES or np.abs(quartiles - shift).max() > QUARTILE_DECADES:
        return
    if np.corrcoef(before, np.arange(len(before)))[0, 1] * np.sign(shift) > TREND:
        return
    runs = np.array_split(before, min(max(len(before) // len(now), RUNS), len(before) // FEWEST_NUMBERS) or 1)
    own = max(abs(np.median(run) - np.median(before)) for run in runs)
    # The median of a few numbers is itself uncertain, by about their spread over the root of their count.
    if abs(shift) > max(BEYOND_OWN * own, -math.log10(CHANCE) * before.std() / math.sqrt(len(np.unique(now)))):
        old, new = (f"{10 ** np.median(each):,.6g}" for each in (before, now))
        size = f"about {10 ** abs(shift):,.0f} times {'larger' if shift > 0 else 'smaller'}"
        yield Fault("rescaled", pair.name, f"{shown(pair.name)} is {size}: typically {new}, against {old} before")


def _decades(profile: ColumnProfile, column: Column) -> Floats:
    """The powers of ten of the sizes of a column's numbers, in the order of its rows."""
    numbers = profile.read_numbers(column) if profile.numbers.prevail else np.zeros(0)
    decades: Floats = np.log10(np.abs(numbers[np.abs(numbers) > 0]))
    return decades
