"""Python values as text and back, for sources in which each cell has a type of its own."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

# In a column of numbers or dates with more text than this, text is at home. With less it is a fault, and is not added.
TEXT_SHARE = 0.2
DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
DURATION = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+):(\d\d):(\d\d(?:\.\d+)?)")
FINER_THAN_MICROSECONDS = re.compile(r"[.,]\d{6}0*[1-9]")


def decimal(text: str) -> Decimal:
    if not DECIMAL.fullmatch(text):
        raise ValueError(text)
    return Decimal(text)


def _int(text: str) -> int:
    number = decimal(text)
    if number != int(number):
        raise ValueError(text)
    return int(number)


def _float(text: str) -> float:
    number = float(decimal(text))
    if Decimal(repr(number)) != Decimal(text):  # Digits would be lost.
        raise ValueError(text)
    return number


def _number(text: str) -> int | float:
    return _int(text) if text.lstrip("+-").isdigit() else _float(text)


def _duration(text: str) -> timedelta:
    if not (match := DURATION.fullmatch(text)):
        raise ValueError(text)
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)


# Dates are read in ISO form alone, so day and month are never guessed.
PARSERS: dict[str, Callable[[str], Any]] = {
    "text": str,
    "bool": lambda text: {"true": True, "false": False}[text.lower()],
    "int": _int,
    "float": _float,
    "number": _number,
    "decimal": decimal,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "duration": _duration,
}
CLASSES: dict[str, type | tuple[type, ...]] = {
    "text": str,
    "bool": (bool, np.bool_),
    "duration": timedelta,
    "int": (int, np.integer),
    "float": (float, np.floating),
    "decimal": Decimal,
    "datetime": datetime,
    "date": date,
    "time": time,
}
TEMPORAL = ("datetime", "date", "time", "duration")


def kind_of(cls: type) -> str | None:
    """The kind of a class's values, or None for lists, bytes and others that have no text."""
    return next((kind for kind, classes in CLASSES.items() if issubclass(cls, classes)), None)


def text_of(value: Any) -> str | None:
    if value is None or type(value) is str:
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating) and math.isnan(value):
        return None
    if isinstance(value, datetime) and value.tzinfo is None and value.time() == time():
        return value.date().isoformat()
    return str(value)


def well_formed(text: str) -> str:
    """Python and JSON can hold half a surrogate pair, which is no Unicode text. It is spelt as its escape."""
    return text.encode(errors="backslashreplace").decode()


def text_series(texts: list[str | None]) -> pl.Series:
    with suppress(UnicodeError):
        return pl.Series(texts, dtype=pl.String)
    return pl.Series([text and well_formed(text) for text in texts], dtype=pl.String)


def parse(text: str, kind: str) -> Any:
    """Raises ValueError unless `text` is exactly a value of this kind."""
    if kind in TEMPORAL and FINER_THAN_MICROSECONDS.search(text):  # Python would drop those digits.
        raise ValueError(text)
    try:
        return PARSERS[kind](text)
    except (KeyError, ArithmeticError):
        raise ValueError(text) from None


@dataclass(frozen=True)
class StorageType:
    """What a column mostly holds, whether it is `textual` besides, and how it spells a blank."""

    kind: str = "text"
    textual: bool = False
    blank: str | None = None

    @classmethod
    def of(cls, values: Iterable[Any]) -> "StorageType":
        return cls.counted(Counter(sort_of(value) for value in values))

    @classmethod
    def counted(cls, sorts: Counter[type | str]) -> "StorageType":
        """From counts of `sort_of`."""
        kinds: Counter[str] = Counter()
        for sort, count in sorts.items():
            if isinstance(sort, type) and (kind := kind_of(sort)):
                kinds[kind] += count
        if kinds["int"] and kinds["float"]:
            kinds["number"] = kinds.pop("int") + kinds.pop("float")
        kind = max(kinds, key=kinds.__getitem__, default="text")
        return cls(kind, kinds["text"] > TEXT_SHARE * kinds.total(), "" if sorts[""] > sorts[type(None)] else None)

    def value(self, text: str | None) -> Any:
        """The value that `text` becomes in this column. Raises ValueError if there is none."""
        if not text:
            return self.blank
        try:
            value = parse(text, self.kind)
        except ValueError:
            if self.textual:
                return text
            raise
        return text if self.textual and text_of(value) != text else value

    def hold(self, text: str) -> str | None:
        try:
            return text_of(self.value(text)) or ""
        except ValueError:
            return None


def sort_of(value: Any) -> type | str:
    return "" if type(value) is str and not value else type(value)
