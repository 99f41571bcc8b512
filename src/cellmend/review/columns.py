"""What a column holds as it was read: its blanks, its forms, and a small chart of its values."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from cellmend.table import Column
from cellmend.types import ColumnType, sample_column

# As many bars, bins and forms as fit on a card.
BARS, BINS, FORMS = 5, 24, 4
# A column is drawn as a histogram if it has more distinct values than bins, and this share of it is numbers.
NUMERIC = 0.8
# The share of the numbers at each end that is put in the outer bins, so that an outlier does not flatten the chart.
TAIL = 0.01


@dataclass(frozen=True)
class ColumnContents:
    """The counts of one column.

    Attributes:
        common: The commonest values, with their rows.
        bins: For numbers, the rows in each equal part of their `span`.
        forms: An example of each common form, with its share of the filled cells. Estimated from a sample.
        unread: The same for the values that the column's type cannot read.
    """

    blanks: int
    distinct: int
    common: list[tuple[str, int]]
    bins: list[int]
    span: tuple[float, float]
    forms: list[tuple[str, float]]
    unread: tuple[str, float] | None

    @classmethod
    def of(cls, column: Column, kind: ColumnType | None) -> Self:
        values = pl.DataFrame({"text": column.values.fill_null(""), "rows": column.counts()})
        filled = values.filter(pl.col("text").str.strip_chars() != "", pl.col("rows") > 0)
        filled = filled.sort("rows", descending=True, maintain_order=True)
        blanks = len(column.codes) - int(filled["rows"].sum())
        forms = _forms(column.name, filled, kind) if kind else ([], None)
        return cls(blanks, filled.height, filled.head(BARS).rows(), *_histogram(filled), *forms)


def _histogram(filled: pl.DataFrame) -> tuple[list[int], tuple[float, float]]:
    numbers = filled.with_columns(pl.col("text").cast(pl.Float64, strict=False)).filter(pl.col("text").is_finite())
    if numbers.height <= BINS or int(numbers["rows"].sum()) < NUMERIC * int(filled["rows"].sum()):
        return [], (0, 0)
    cells = np.repeat(numbers["text"].to_numpy(), numbers["rows"].to_numpy())
    low, high = np.quantile(cells, [TAIL, 1 - TAIL], method="nearest").tolist()
    if not 0 < high - low < np.inf:
        return [], (0, 0)
    return np.histogram((cells.clip(low, high) - low) / (high - low), BINS)[0].tolist(), (low, high)


def _forms(
    name: str, filled: pl.DataFrame, kind: ColumnType
) -> tuple[list[tuple[str, float]], tuple[str, float] | None]:
    sample = sample_column(name, filled["text"].to_list(), filled["rows"].to_list())
    rows: Counter[Hashable] = Counter()
    examples: dict[Hashable, str] = {}
    for text, count in zip(sample.texts, sample.counts, strict=True):
        forms = [parse.form for parse in kind.read(text)]
        form = (kind.form if kind.form in forms else forms[0],) if forms else None
        rows[form] += count
        examples.setdefault(form, text)
    shares = {form: (examples[form], count / sample.rows) for form, count in rows.most_common()}
    unread = shares.pop(None, None)
    return [] if list(shares) == [(None,)] else list(shares.values())[:FORMS], unread
