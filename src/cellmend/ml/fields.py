"""What a column holds (numbers, dates, addresses or other text), and its cells as the engine's types read them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellmend.table import Bools, Floats
from cellmend.types import infer_type, sample_column
from cellmend.types.dates import DateType
from cellmend.types.numbers import LEAST_NUMBERS, NumberType
from cellmend.types.numerals import floats
from cellmend.types.placeholders import NULL, WORD, placeholder

Texts = NDArray[np.object_]

# Placeholders among numbers, but among words usually an answer.
ANSWERS = ("none", "x")
BLANKS = ("", "inf", "-inf")
ADDRESS = re.compile(
    r"\s*(\d+\w?\s.*\b(st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane|way|ct|court|pl|place|hwy|highway"
    r"|pkwy|parkway|sq|square|terrace|circle|trail)\b|p\.?\s?o\.?\s?box\s\d)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Field:
    """`type` reads the texts of a column of numbers or dates."""

    name: str
    kind: Literal["number", "date", "address", "text"]
    type: NumberType | DateType | None = None

    @classmethod
    def infer(cls, name: str, cells: "pd.Series[Any]") -> Self:
        # Booleans are text, as that is how they arrive once a blank has made their column one of objects.
        if pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells):
            return cls(name, "number", NumberType.declared())
        if pd.api.types.is_datetime64_any_dtype(cells):
            return cls(name, "date", DateType.declared())
        counts = dict(Counter(as_texts(cells).tolist()).most_common())
        sample = sample_column(name, list(counts), list(counts.values()))
        inferred = infer_type(sample)
        if isinstance(inferred, NumberType | DateType):
            return cls(name, "number" if isinstance(inferred, NumberType) else "date", inferred.surveyed(counts, ()))

        def prevail(texts: Bools) -> bool:
            return bool(np.dot(texts, sample.counts) >= LEAST_NUMBERS * max(sample.rows, 1))

        # Years, codes and flags are no quantities to the engine, but a classifier can use their order.
        if prevail(np.isfinite(floats(sample.texts))):
            return cls(name, "number", NumberType.declared())
        return cls(name, "address" if prevail(is_address(sample.texts)) else "text")

    @property
    def numeric(self) -> bool:
        return self.type is not None

    def read(self, cells: "pd.Series[Any]") -> tuple[Floats, Texts]:
        """Each cell as a number (dates count days) or else as text. A blank is NaN and ""."""
        if self.type is None:
            return np.full(len(cells), np.nan), as_texts(cells)
        texts = np.full(len(cells), "", dtype=object)
        if pd.api.types.is_datetime64_any_dtype(cells):
            return _days(cells), texts
        if pd.api.types.is_numeric_dtype(cells):
            numbers = cells.to_numpy(dtype=float, na_value=np.nan)
            texts[np.isinf(numbers)] = "inf"
        else:
            texts = as_texts(cells)
            codes, distinct = pd.factorize(texts)
            bare = [text.strip() for text in distinct]
            numbers = (_numbers(bare, self.type) if isinstance(self.type, NumberType) else _dates(bare, self.type))[
                codes
            ]
        parsed = np.isfinite(numbers)
        return np.where(parsed, numbers, np.nan), np.where(parsed, "", texts)

    def typed(self, numbers: Floats, texts: Texts) -> "pd.Series[Any]":
        """The column as a user's function sees it, in which a blank or a cell that does not parse is missing."""
        if self.kind == "date":
            return pd.Series(np.round(numbers * 86400).astype("datetime64[s]"), name=self.name)
        return pd.Series(numbers if self.numeric else np.where(texts == "", np.nan, texts), name=self.name)

    def spell(self, numbers: Floats, texts: Texts) -> Texts:
        """The inverse of `read`, but for the form of the numbers and dates."""
        if not self.numeric:
            return texts
        cells = self.typed(numbers, texts)
        if self.kind == "date":
            cells = cells.dt.strftime("%Y-%m-%d %H:%M:%S").str.removesuffix(" 00:00:00")
        elif isinstance(self.type, NumberType) and self.type.survey.mark == ",":
            cells = pd.Series(as_texts(cells)).str.replace(".", ",")
        return np.where(np.isnan(numbers), texts, as_texts(cells))


def as_texts(cells: "pd.Series[Any]") -> Texts:
    """Cells as text, in which 3 and 3.0 are alike, as a blank in a column of integers turns them to floats."""
    try:
        codes, distinct = pd.factorize(cells)
    except TypeError:  # Lists and the like cannot be hashed.
        codes, distinct = pd.factorize(cells.map(str, na_action="ignore"))
    texts = [str(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in distinct]
    return np.array([*texts, ""], dtype=object)[codes]


def is_placeholder(texts: Texts) -> Bools:
    codes, distinct = pd.factorize(texts)
    bare = (text.strip().lower() for text in distinct)
    found = [text in BLANKS or (placeholder(text) in (NULL, WORD) and text not in ANSWERS) for text in bare]
    return np.array(found, dtype=bool)[codes]


def is_address(texts: Iterable[str]) -> Bools:
    return np.array([ADDRESS.match(text) is not None for text in texts], dtype=bool)


def _numbers(texts: list[str], kind: NumberType) -> Floats:
    """Plain figures are read in bulk, which leaves few texts to be read one by one."""
    numbers = floats(texts, kind.survey.mark)
    for at in np.flatnonzero(np.isnan(numbers)).tolist():
        if (amount := kind.value(texts[at])) is not None:
            numbers[at] = float(amount)
    return numbers


def _dates(texts: list[str], kind: DateType) -> Floats:
    """A date that reads in two ways takes the first: a classifier loses less by that than by a blank."""
    return _days(pd.Series([next((parse.meaning for parse in kind.read(text)), None) for text in texts], dtype=object))


def _days(moments: "pd.Series[Any]") -> Floats:
    since = pd.to_datetime(moments, errors="coerce", utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    return (since / pd.Timedelta(days=1)).to_numpy(dtype=float)
