"""What a column holds (numbers, dates, addresses or other text), and how its cells are read as that."""

import re
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellmend.profile.numbers import parse
from cellmend.table import Bools, Floats
from cellmend.types.placeholders import NULL, WORD, placeholder

Texts = NDArray[np.object_]

# Placeholders among numbers, but among words usually an answer.
ANSWERS = ("none", "x")
BLANKS = ("", "inf", "-inf")
DATE_FORMATS = ("ISO8601", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%y", "%d %b %Y", "%b %d, %Y")
ADDRESS = re.compile(
    r"\s*(\d+\w?\s.*\b(st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane|way|ct|court|pl|place|hwy|highway"
    r"|pkwy|parkway|sq|square|terrace|circle|trail)\b|p\.?\s?o\.?\s?box\s\d)",
    re.IGNORECASE,
)
DECORATION = re.compile(r"^\s*[$€£]?\s*|\s*[%€]?\s*$")
# The share of filled cells that must parse for a column to have a type. Lower tolerates dirtier columns, but reads
# more columns of mixed codes as numbers.
TYPED_SHARE = 0.7
TYPING_ROWS = 2000
EPOCH = pd.Timestamp(0, tz="UTC").as_unit("s")


@dataclass(frozen=True)
class Field:
    name: str
    kind: Literal["number", "date", "address", "text"]
    # A number's decimal mark, or a date's format.
    form: str = ""

    @classmethod
    def infer(cls, name: str, cells: "pd.Series[Any]") -> Self:
        # Booleans are text, as that is how they arrive once a blank has made their column one of objects.
        if pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells):
            return cls(name, "number", ".")
        if pd.api.types.is_datetime64_any_dtype(cells):
            return cls(name, "date", "ISO8601")
        texts = as_texts(cells.dropna())
        texts = texts[:: 1 + len(texts) // TYPING_ROWS]
        codes, texts = pd.factorize(texts)
        counts = np.bincount(codes) * ~is_placeholder(texts) * [text.lower() not in ANSWERS for text in texts]

        def share(parsed: Bools) -> float:
            return float(counts[parsed].sum() / max(counts.sum(), 1))

        marks = {mark: share(np.isfinite(_numbers(texts, mark))) for mark in ".,"}
        if marks[mark := max(marks, key=marks.__getitem__)] >= TYPED_SHARE:
            return cls(name, "number", mark)
        if share(is_address(texts)) >= TYPED_SHARE:
            return cls(name, "address")
        if share(np.array([bool(re.search(r"\d\d", text)) for text in texts], dtype=bool)) >= TYPED_SHARE:
            forms = {form: share(np.isfinite(_days(texts, form))) for form in DATE_FORMATS}
            if forms[form := max(forms, key=forms.__getitem__)] >= TYPED_SHARE:
                return cls(name, "date", form)
        return cls(name, "text")

    @property
    def numeric(self) -> bool:
        return self.kind in ("number", "date")

    def read(self, cells: "pd.Series[Any]") -> tuple[Floats, Texts]:
        """Each cell as a number (dates count days) or else as text. A blank is NaN and ""."""
        if not self.numeric:
            return np.full(len(cells), np.nan), as_texts(cells)
        texts = np.full(len(cells), "", dtype=object)
        if pd.api.types.is_datetime64_any_dtype(cells):
            return _days(cells, "ISO8601"), texts
        if pd.api.types.is_numeric_dtype(cells):
            numbers = cells.to_numpy(dtype=float, na_value=np.nan)
            texts[np.isinf(numbers)] = "inf"
        else:
            texts = as_texts(cells)
            codes, distinct = pd.factorize(texts)
            numbers = (_numbers if self.kind == "number" else _days)(distinct, self.form)[codes]
        parsed = np.isfinite(numbers)
        return np.where(parsed, numbers, np.nan), np.where(parsed, "", texts)

    def typed(self, numbers: Floats, texts: Texts) -> "pd.Series[Any]":
        """The column as a user's function sees it, in which a blank or a cell that does not parse is missing."""
        if self.kind == "date":
            return pd.Series(np.round(numbers * 86400).astype("datetime64[s]"), name=self.name)
        return pd.Series(numbers if self.numeric else np.where(texts == "", np.nan, texts), name=self.name)

    def spell(self, numbers: Floats, texts: Texts) -> Texts:
        """The inverse of `read`, but for how the numbers were spelt."""
        if not self.numeric:
            return texts
        cells = self.typed(numbers, texts)
        if self.kind == "date":
            iso = self.form == "ISO8601"
            cells = cells.dt.strftime("%Y-%m-%d %H:%M:%S" if iso else self.form).str.removesuffix(" 00:00:00")
        elif self.form == ",":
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


def is_address(texts: Texts) -> Bools:
    return np.array([ADDRESS.match(text) is not None for text in texts], dtype=bool)


def _numbers(texts: Texts, mark: str) -> Floats:
    numbers = parse(texts.tolist(), mark)
    rest = np.isnan(numbers)
    numbers[rest] = parse([DECORATION.sub("", text) for text in texts[rest]], mark)
    return numbers


def _days(cells: "Texts | pd.Series[Any]", form: str) -> Floats:
    moments = pd.to_datetime(pd.Series(cells), format=form, errors="coerce", utc=True)
    return ((moments - EPOCH) / pd.Timedelta(days=1)).to_numpy(dtype=float)
