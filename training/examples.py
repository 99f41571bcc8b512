"""Play one spoiled table through the engine, and keep some of its suspects as training examples."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from cellmend.engine.sampling import choose_rows
from cellmend.profile.table import Profile
from cellmend.profile.table_counts import TableCounts, count
from cellmend.profile.traits import Features
from cellmend.statistics.forest import Forest
from cellmend.statistics.prior import SECOND_STAGE, first_stage, second_features
from cellmend.statistics.ranking import choices
from cellmend.statistics.rates import Rates
from cellmend.statistics.study import study
from cellmend.table import Bools, Floats, Label, Labels, Table
from training.exceptions import with_exceptions
from training.spoil import spoil
from training.tables import Cells, Corpus

CHECKED_ROWS = (0, 0, 0, 0, 5, 10, 20, 20, 20, 50)
# Users overlook errors, and now and then "correct" a cell that was right.
OVERLOOKED, MISTAKEN = 0.02, 0.001
# Suspects kept from a table, and wrong cells whose candidates are kept.
KEPT_SUSPECTS, KEPT_ERRORS = 340, 70
# A table that is longer than its sample is costly to play, so this many times more are kept.
LONG_FACTOR = 4


@dataclass(frozen=True)
class Examples:
    features: Features
    targets: Bools
    weights: Floats

    def take(self, chances: Floats, rng: np.random.Generator) -> "Examples":
        kept = np.flatnonzero(rng.random(len(chances)) < chances)
        features = {name: each[kept] for name, each in self.features.items()}
        return Examples(features, self.targets[kept], self.weights[kept] / np.minimum(chances[kept], 1))


def play(corpus: Corpus, seed: int, first: Forest | None) -> list[Examples]:
    """Examples for the first forest or, given that, for the second and for the ranker."""
    rng = np.random.default_rng(seed)
    clean = with_exceptions(corpus.draw(rng), rng)
    dirty = spoil(clean, corpus, rng)
    table = Table.from_frame(pl.DataFrame({str(at): column.tolist() for at, column in enumerate(dirty.T)}))
    table_counts = count(lambda: [table], seed)
    labels, checked = _check(table_counts, table, dirty, clean, rng)
    state, examined = study(Profile.of(table_counts), labels, checked)
    if not examined.columns:
        return []

    cells = [(examined.chunk.rows[each.suspects.rows], each.suspects.position) for each in examined.columns]
    truths = np.concatenate([clean[cell] for cell in cells])
    wrong = truths != np.concatenate([dirty[cell] for cell in cells])
    unseen = ~np.isin(np.concatenate([rows for rows, _ in cells]), checked.rows)
    # Cells that hold one value stand or fall together, and so do those of a large table: neither may count in full.
    repeats = np.concatenate([np.bincount(each.suspects.values)[each.suspects.values] for each in examined.columns])
    weights = np.minimum(8 / repeats, 1) ** 0.5 * min(3000 / (len(examined.chunk) * dirty.shape[1]), 1) ** 0.6
    plenty = LONG_FACTOR if len(examined.chunk) < len(table) else 1
    if first is None:
        interest = unseen * np.sqrt(weights) * np.where(wrong | (examined.features["odds"] > -2), 1, 0.3)
        return [Examples(examined.features, wrong, weights).take(_chances(interest, plenty * KEPT_SUSPECTS), rng)]

    probability = first_stage(first, examined)
    features = second_features(
        examined, probability, Rates.of(examined, probability, state.label_index), state.label_index
    )
    interest = unseen * np.sqrt(weights * (np.abs(wrong - probability) + SECOND_STAGE))
    listed = choices(
        examined,
        features,
        state.label_index,
        rng.random(len(wrong)) < _chances(unseen * wrong * weights, plenty * KEPT_ERRORS),
    )
    columns = np.repeat(np.arange(len(cells)), [len(rows) for rows, _ in cells])[listed.cells]
    texts = [
        examined.columns[at].suspects.described.texts[truth] for at, truth in zip(columns, listed.truths, strict=True)
    ]
    return [
        Examples(features, wrong, weights).take(_chances(interest, plenty * KEPT_SUSPECTS), rng),
        Examples(listed.features, np.array(texts, object) == truths[listed.cells], np.ones(len(texts))),
    ]


def play_all(folder: Path, first: Forest | None, seeds: range) -> list[list[Examples]]:
    corpus = Corpus.read(folder)
    return [examples for seed in seeds if (examples := play(corpus, seed, first))]


def _chances(interest: Floats, wanted: int) -> Floats:
    return interest * wanted / max(interest.sum(), 1e-9)


def _check(
    table_counts: TableCounts, table: Table, dirty: Cells, clean: Cells, rng: np.random.Generator
) -> tuple[Labels, Table]:
    wanted = min(int(rng.choice(CHECKED_ROWS)), len(table) // 3)
    if wanted and rng.random() < 0.7:
        rows = choose_rows(table_counts, (), table.take(np.arange(0)), wanted)
    else:
        rows = rng.choice(len(table), wanted, replace=False).tolist()
    labels = []
    for row in rows:
        for column, luck in enumerate(rng.random(len(table.columns))):
            truth = (
                rng.choice(clean[:, column])
                if luck < MISTAKEN
                else dirty[row, column]
                if luck < OVERLOOKED
                else clean[row, column]
            )
            labels.append(Label(row, column, dirty[row, column], truth))
    return tuple(labels), table.take(np.array(rows, np.int64))
