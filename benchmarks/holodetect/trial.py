"""A pair of tables under one seed: what all experiments share, and its split into the paper's three sets."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from cellmend import engine, rules
from cellmend.neural.counts import Counts, choose_partners
from cellmend.neural.holodetect.representation import CellFeatures, Embeddings, Representation
from cellmend.neural.rows import Rows
from cellmend.table import Bools, Ints, Label, Labels, Table

# The last rows of a shuffle are kept for active learning to ask about. No method is tested on them.
SAMPLING_SHARE = 0.3

Scores = tuple[float, float, float]


def scores(hits: int, flagged: int, wrong: int) -> Scores:
    """Precision, recall and F1."""
    return hits / max(flagged, 1), hits / max(wrong, 1), 2 * hits / max(flagged + wrong, 1)


@dataclass(frozen=True, eq=False)
class Trial:
    folder: Path
    seed: int

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def _read(self, name: str) -> pl.DataFrame:
        return pl.read_csv(self.folder / name, infer_schema=False).fill_null("")

    @cached_property
    def table(self) -> Table:
        return Table.from_frame(self._read("dirty.csv"))

    @cached_property
    def dirty(self) -> np.ndarray:
        return self.table.to_frame().to_numpy()

    @cached_property
    def clean(self) -> np.ndarray:
        return self._read("clean.csv").to_numpy()

    @cached_property
    def wrong(self) -> Bools:
        return self.dirty != self.clean

    @cached_property
    def table_counts(self) -> engine.TableCounts:
        return engine.count(lambda: [self.table], self.seed)

    @cached_property
    def rules(self) -> tuple[rules.Rule, ...]:
        path = self.folder / "constraints.txt"
        return tuple(rules.parse(path, self.table.names)) if path.exists() else ()

    @cached_property
    def rows(self) -> Rows:
        return Rows.of(self.table_counts, self.table)

    @cached_property
    def representation(self) -> Representation:
        counts = Counts.of(self.table_counts, choose_partners(self.table_counts))
        return Representation(Embeddings.train(self.table_counts, self.rng()), counts, self.rules)

    @cached_property
    def cells(self) -> CellFeatures:
        return self.representation.describe(self.rows, *self.rows.every_cell())

    @cached_property
    def _shuffled(self) -> Ints:
        return self.rng().permutation(len(self.table))

    def training(self, share: float) -> Ints:
        return self._shuffled[: max(round(share * len(self.table)), 1)]

    @property
    def sampling(self) -> Ints:
        return self._shuffled[-round(SAMPLING_SHARE * len(self.table)) :]

    def cells_of(self, rows: Ints) -> Ints:
        return (rows[:, None] * self.rows.width + np.arange(self.rows.width)).ravel()

    def labelled(self, share: float) -> tuple[Labels, Table]:
        rows, columns = np.sort(self.training(share)), range(self.rows.width)
        labels = tuple(Label(r, c, self.dirty[r, c], self.clean[r, c]) for r in rows.tolist() for c in columns)
        return labels, self.table.take(rows)

    def score(self, flagged: Bools, share: float) -> Scores:
        """Score the flags of all cells on the test rows."""
        test = self._shuffled[len(self.training(share)) : -len(self.sampling)]
        flagged, wrong = flagged.reshape(self.wrong.shape)[test], self.wrong[test]
        return scores(int((flagged & wrong).sum()), int(flagged.sum()), int(wrong.sum()))
