"""cellmend's default model, fitted to training rows and replayed on others, each row judged on its own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import polars as pl

from cellmend import engine
from cellmend.table import PREDICTIONS, Table


@dataclass(frozen=True, eq=False)
class Replay:
    """`seen` holds a hash of each training row. Such a row is left out of the counts that judge it."""

    model: engine.FastModel
    seen: "pd.Index[int]"

    @classmethod
    def fit(cls, table: Table, seed: int) -> Self:
        table_counts = engine.count(lambda: [table], seed)
        return cls(engine.learn(table_counts, (), table.take(np.arange(0))), _hashes(table))

    def predict(self, table: Table) -> pl.DataFrame:
        """PREDICTIONS for a table whose rows are numbered from 0. The model learns nothing from them."""
        hashes = _hashes(table)
        if hashes.equals(self.seen):
            return self.model.predict(table, counted=True)
        distinct = np.flatnonzero(~self.seen.duplicated())
        twins = np.append(distinct, -1)[self.seen[distinct].get_indexer(hashes)]
        # A training row takes back its own number, and a new row one that no training row has.
        numbers = np.where(twins >= 0, twins, len(self.seen) + table.rows)
        judged, positions = np.unique(numbers, return_index=True)
        parts = [PREDICTIONS.to_frame()]
        for counted in (True, False):
            if (part := (judged < len(self.seen)) == counted).any():
                parts.append(self.model.predict(Table(table.take(positions[part]).columns, judged[part]), counted))
        places = pl.DataFrame({"row": numbers, "place": table.rows})
        found = pl.concat(parts, how="vertical_relaxed").join(places, on="row").with_columns(row="place")
        return found.select(PREDICTIONS.names()).sort("row", "column")


def _hashes(table: Table) -> "pd.Index[int]":
    cells = [pd.util.hash_array(column.values.fill_null("").to_numpy())[column.codes] for column in table.columns]
    return pd.Index(pd.util.hash_pandas_object(pd.DataFrame(np.column_stack(cells)), index=False))
