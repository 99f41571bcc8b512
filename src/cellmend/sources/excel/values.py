"""The values of a sheet's cells, as text and as the XML that stores them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from html import escape
from typing import Any

import polars as pl

from cellmend.sources.excel import strings
from cellmend.sources.typed import StorageType, kind_of, text_of

DIGITS = 15  # Excel's precision.
EPOCH, EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)
DAY = timedelta(days=1)
LEAP_DAY = 60  # Excel counts 29 February 1900, which did not exist, so the days up to it are one further from EPOCH.


class ErrorValue(str):
    """An error such as #N/A, as opposed to text that spells one."""


def cell_text(value: Any) -> str | None:
    if type(value) is float:  # As Excel shows it: 0.1 + 0.2 is 0.3.
        value = float(f"{value:.{DIGITS}g}")
        value = int(value) if value.is_integer() and abs(value) < 10**DIGITS else value
    return text_of(value)


def column_texts(values: Sequence[Any]) -> pl.Series:
    classes = set(map(type, values))
    if classes <= {str, type(None)}:
        return pl.Series(values, dtype=pl.String)
    if bool in classes or ErrorValue in classes:  # These equal values of other classes, so cannot be told apart by key.
        return pl.Series(list(map(cell_text, values)), dtype=pl.String)
    texts = {value: cell_text(value) for value in set(values)}
    return pl.Series(list(map(texts.__getitem__, values)), dtype=pl.String)


def cell_kind(cls: type) -> str | None:
    """A sheet has one kind of number, and its dates are times at midnight."""
    kind = kind_of(cls)
    return {"int": "number", "float": "number", "date": "datetime"}.get(kind or "", kind)


def column_type(values: Sequence[Any]) -> StorageType:
    classes: Counter[type | str] = Counter(map(type, values))
    classes[datetime] += classes.pop(date, 0)
    found = StorageType.counted(+classes)
    return replace(found, kind="number") if found.kind in ("int", "float") else found


def storable(value: Any, epoch: datetime) -> bool:
    """Whether a cell would give this value back exactly."""
    if isinstance(value, str):
        return strings.fits(value)
    too_early = isinstance(value, date) and value.year < epoch.year + (epoch.month > 1)
    too_large = type(value) is int and abs(value) >= 10**DIGITS
    too_fine = getattr(value, "microsecond", 0) % 1000  # A time is read back to the millisecond.
    return not (too_early or too_large or too_fine or getattr(value, "tzinfo", None))


def _serial(value: date | time | timedelta, epoch: datetime) -> float:
    if isinstance(value, timedelta):
        return value / DAY
    if isinstance(value, time):
        return (datetime.combine(epoch, value) - epoch) / DAY
    days = ((value if isinstance(value, datetime) else datetime.combine(value, time())) - epoch) / DAY
    return days - 1 if epoch == EPOCH and 1 < days < LEAP_DAY + 1 else days


def content(value: Any, style: int, epoch: datetime, p: str = "") -> str:
    """A cell's element from its reference on, with the namespace prefix `p`.

    Text is stored inline, so it is never a formula and no other cell changes.
    """
    if value is None:
        kind, inner = "", ""
    elif isinstance(value, ErrorValue):
        kind, inner = ' t="e"', f"<{p}v>{escape(value)}</{p}v>"
    elif isinstance(value, str):
        runs = value.xml(p) if isinstance(value, strings.RichText) else strings.text_element(value, p)
        kind, inner = ' t="inlineStr"', f"<{p}is>{runs}</{p}is>"
    elif isinstance(value, bool):
        kind, inner = ' t="b"', f"<{p}v>{value:d}</{p}v>"
    else:
        number = _serial(value, epoch) if isinstance(value, date | time | timedelta) else value
        kind, inner = "", f"<{p}v>{str(number).removesuffix('.0')}</{p}v>"
    styled = f' s="{style}"' if style else ""
    return f"{styled}{kind}>{inner}</{p}c>"
