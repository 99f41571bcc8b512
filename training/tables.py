"""Correct tables to spoil: cuts of real ones, and joins made of their rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from cellmend.noise.channel import differing
from cellmend.profile.lexicon import english
from cellmend.profile.words import words_of
from training.invented import invent_tables
from training.manifest import read_tables

Cells = NDArray[np.object_]

# A non-word one letter from one of a column's commonest values, and this many times rarer, is taken for a typo.
COMMON_VALUES, TYPO_LEAD = 200, 5
MOST_COLUMNS = 14
JOINED_SHARE = 0.35
# The share of the joins with a key that nothing else determines.
DERIVED_SHARE = 0.25
# The share of the joins with each range of rows. Long ones are slow, but only there do slips recur by the dozen.
JOINED_ROWS = {(200, 3_000): 0.8, (200, 20_000): 0.14, (25_000, 120_000): 0.06}


@dataclass(frozen=True)
class Corpus:
    tables: Sequence[Cells]

    @classmethod
    def read(cls, folder: Path) -> "Corpus":
        """Read the manifest's tables from a folder. Invented tables make up about a tenth of the result."""
        tables = [np.column_stack(list(map(_evened, table.T))) for table in read_tables(folder) if len(table) >= 50]
        return cls(tables + 2 * invent_tables())

    def draw(self, rng: np.random.Generator) -> Cells:
        return self._join(rng) if rng.random() < JOINED_SHARE else self._cut(rng)

    def any_value(self, rng: np.random.Generator) -> str:
        table = self.tables[rng.integers(len(self.tables))]
        return str(table.flat[rng.integers(table.size)])[:30]

    def _cut(self, rng: np.random.Generator) -> Cells:
        table = self.tables[rng.integers(len(self.tables))]
        rows = min(len(table), int(np.exp(rng.uniform(np.log(60), np.log(7000)))))
        if rng.random() < 0.7:
            start = rng.integers(len(table) - rows + 1)
            table = table[start : start + rows]
        else:
            table = table[rng.choice(len(table), rows, replace=False)]
        return _some_columns(table, int(rng.integers(4, MOST_COLUMNS + 6)), rng)

    def _join(self, rng: np.random.Generator) -> Cells:
        """Facts about a few kinds of entity, whose keys have long tails, beside columns that depend on nothing."""
        lengths = list(JOINED_ROWS)[rng.choice(len(JOINED_ROWS), p=list(JOINED_ROWS.values()))]
        rows = int(np.exp(rng.uniform(*np.log(lengths))))
        parts = []
        for _ in range(rng.integers(1, 4)):
            table = _some_columns(self.tables[rng.integers(len(self.tables))], int(rng.integers(2, 6)), rng, 0.9)
            entities = min(len(table), max(4, int(rows / np.exp(rng.uniform(np.log(1.5), np.log(80))))))
            weights = np.arange(1, entities + 1) ** -rng.choice([0, 0.5, 1, 1.3])
            parts.append(
                table[rng.choice(len(table), entities, replace=False)][
                    rng.choice(entities, rows, p=weights / weights.sum())
                ]
            )
        if rng.random() < DERIVED_SHARE:
            parts.append(_composite(rows, rng))
        for _ in range(rng.integers(0, 5)):
            measured = _measurements(rows, rng)
            measured[rng.random(rows) < rng.choice([0, 0, 0, 0.005, 0.03])] = ""
            parts.append(measured[:, None])
        return np.hstack(parts)


def _evened(column: Cells) -> Cells:
    """Real tables hold stray spaces, case twins and typos. Left in, they would teach that such cells are right."""
    counts, commonest, new = Counter(column), {}, {}
    common = [text for text, count in counts.most_common(COMMON_VALUES) if count >= TYPO_LEAD]
    for text, count in counts.most_common():
        new[text] = commonest.setdefault(" ".join(text.lower().split()) if len(text) > 3 else text, text.strip())
        strange = {word for word in words_of(text) if len(word) > 3 and word not in english().shares}
        if strange and (
            twin := extractOne(text, [each for each in common if each != text], scorer=OSA.distance, score_cutoff=1)
        ):
            lettered = not any(map(str.isdigit, "".join(differing(twin[0], text))))
            if lettered and counts[twin[0]] >= TYPO_LEAD * count and strange - set(words_of(twin[0])):
                new[text] = new[twin[0]]
    return np.array([new[text] for text in column], object)


def _some_columns(table: Cells, wanted: int, rng: np.random.Generator, filled_only: float = 0.4) -> Cells:
    columns = np.arange(table.shape[1])
    if rng.random() < filled_only:
        filled = columns[(table[:300] == "").mean(0) < 0.02]
        columns = filled if len(filled) > 1 else columns
    return table[:, np.sort(rng.choice(columns, min(wanted, len(columns), MOST_COLUMNS), replace=False))]


def _composite(rows: int, rng: np.random.Generator) -> Cells:
    """A key, beside one to three small attributes that follow from it and are too coarse to tell it in return."""
    entities = max(4, int(rows / np.exp(rng.uniform(np.log(4), np.log(80)))))
    names = rng.choice(20 * entities, entities, replace=False) + 10 ** rng.integers(2, 7)
    columns = [np.char.add(rng.choice(["", "K", "ID-"]), names.astype(str))]
    columns += [rng.integers(1, rng.choice([4, 13, 32]), entities).astype(str) for _ in range(rng.integers(1, 4))]
    return np.column_stack(columns).astype(object)[rng.integers(entities, size=rows)]


def _measurements(rows: int, rng: np.random.Generator) -> Cells:
    """A serial number, or numbers with a bell, a heavy tail, many zeros, a long side or a second small hump."""
    scale = 10 ** rng.uniform(0, 4)
    numbers = [
        rng.permutation(rows) + int(scale),
        rng.normal(rng.choice([0, 1, 4, 10]) * scale, scale, rows),
        rng.lognormal(np.log(scale), rng.uniform(0.2, 2), rows),
        rng.lognormal(np.log(scale), rng.uniform(0.5, 2), rows) * (rng.random(rows) < rng.uniform(0.1, 0.8)),
        rng.integers(1, rng.choice([3, 6, 13, 32, 100]), rows),
        rng.lognormal(np.log(scale), rng.uniform(0.8, 1.5), rows) - scale,
        np.where(
            rng.random(rows) < rng.uniform(0.005, 0.06), rng.uniform(0, scale, rows), rng.normal(14, 4, rows) * scale
        ),
    ][rng.integers(7)]
    decimals = rng.choice([0, 0, 1, 2])
    written = (
        (lambda number: str(round(float(number), decimals))) if rng.random() < 0.4 else f"{{:.{decimals}f}}".format
    )
    return np.array([written(number) for number in numbers.tolist()], object)
