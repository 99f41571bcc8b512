"""Values that a model has never seen, but that recur in the table it is now asked about: a new town or product."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cellmend.decide.suspects import values_at
from cellmend.detect.predictions import Predictor
from cellmend.profile.table_counts import TableCounts
from cellmend.table import Ints, Table

# A new value seen n times is at most this over n likely to be wrong: seen twice it is listed and left, and seen
# more often it is taken for a new category. Higher would find more repeated typos, and overwrite new categories.
DOUBT = 1.5
# In a long table the same slip does recur, but in no more than this share of the cells that hold its original.
REPEATED_SLIP = 0.02
# A key this strong that is new as well counts as a second sighting. A weaker one is new by chance too often.
DETERMINING = 0.7
# A stray space or a placeholder is as wrong the hundredth time as the first.
WRONG_HOWEVER_OFTEN = ["format", "missing"]


@dataclass(frozen=True, eq=False)
class UnseenCategoryGuard:
    """Any model, kept from turning newcomers into values that it knows. `repeats` are the new table's, by column."""

    model: Predictor
    table_counts: TableCounts
    repeats: tuple[dict[str, int], ...]

    def predict(self, chunk: Table, counted: bool = False) -> pl.DataFrame:
        predictions = self.model.predict(chunk, counted)
        columns, values = predictions["column"].to_list(), values_at(chunk, predictions).to_list()
        cells = zip(columns, values, predictions["suggestion"].to_list(), strict=True)
        seen = np.array([self._seen(*cell) for cell in cells], np.float64)
        seen[self._escorted(chunk, predictions.filter(seen == 1), np.flatnonzero(seen == 1))] = 2
        seen[predictions["kind"].is_in(WRONG_HOWEVER_OFTEN).to_numpy()] = 0
        most = pl.Series(DOUBT / np.maximum(seen, 1))
        return predictions.with_columns(pl.col("probability", "confidence").clip(upper_bound=most))

    def _count(self, column: int, value: str | None) -> int:
        """How often a value occurs in this table if it is new, and else 0."""
        new = value and value not in self.table_counts.vocabularies[column].index
        return self.repeats[column].get(value or "", 1) if new else 0

    def _seen(self, column: int, value: str | None, suggestion: str | None) -> int:
        """The same, but 0 for a slip that recurs no more than slips do."""
        count = self._count(column, value)
        return count if count == 1 or count > REPEATED_SLIP * self.repeats[column].get(suggestion or "", 0) else 0

    def _escorted(self, chunk: Table, lone: pl.DataFrame, places: Ints) -> list[int]:
        """The `places` of those new values, seen once, whose key is too: a new town brings a new postcode."""
        columns, positions = lone["column"].to_numpy(), np.searchsorted(chunk.rows, lone["row"].to_numpy())
        escorted = []
        for each in self.table_counts.dependencies:
            if len(each.key) == 1 and each.strength > DETERMINING and (asked := columns == each.target).any():
                keys = zip(places[asked].tolist(), chunk.columns[each.key[0]].read(positions[asked]), strict=True)
                escorted += [place for place, key in keys if self._count(each.key[0], key) == 1]
        return escorted
