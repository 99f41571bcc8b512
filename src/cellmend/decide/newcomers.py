"""Values that a model has never seen, but that recur in the table it is now asked about: a new town or product."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from cellmend.decide.suspects import values_at
from cellmend.detect.rules import Judge
from cellmend.profile.census import Census, ValueCounts
from cellmend.table import Table

# A new value seen n times is at most this over n likely to be wrong: seen twice it is listed and left, and seen
# more often it is taken for a new category. Higher would find more repeated typos, and overwrite new categories.
DOUBT = 1.5
# In a long table the same slip does recur, but in no more than this share of the cells that hold its original.
REPEATED_SLIP = 0.02
# A stray space or a placeholder is as wrong the hundredth time as the first.
WRONG_HOWEVER_OFTEN = ["format", "missing"]


@dataclass(frozen=True, eq=False)
class Welcoming:
    """Any model, kept from turning newcomers into values that it knows. `repeats` are the new table's, by column."""

    model: Judge
    census: Census
    repeats: tuple[dict[str, int], ...]

    @classmethod
    def of(cls, model: Judge, census: Census, met: ValueCounts) -> Self:
        repeats = (frame.filter(frame["count"].to_numpy() > 1) for frame in met.frames)
        return cls(
            model, census, tuple(dict(zip(*(each.to_list() for each in frame), strict=True)) for frame in repeats)
        )

    def verdicts(self, chunk: Table, counted: bool = False) -> pl.DataFrame:
        verdicts = self.model.verdicts(chunk, counted)
        cells = zip(verdicts["column"], values_at(chunk, verdicts), verdicts["suggestion"], strict=True)
        seen = np.array([self._seen(*cell) for cell in cells], np.float64)
        seen[verdicts["kind"].is_in(WRONG_HOWEVER_OFTEN).to_numpy()] = 1
        return verdicts.with_columns(pl.col("probability", "confidence").clip(upper_bound=pl.Series(DOUBT / seen)))

    def _seen(self, column: int, value: str | None, suggestion: str | None) -> int:
        """How often a newcomer occurs, and 1 for any other value."""
        repeats, known = self.repeats[column], self.census.vocabularies[column].index
        if not value or value not in repeats or value in known:
            return 1
        return repeats[value] if repeats[value] > REPEATED_SLIP * repeats.get(suggestion or value, 0) else 1
