"""The typed value of a text, as its column's type reads it."""

from datetime import date, time
from decimal import Decimal

from cellmend.types import ColumnType
from cellmend.types.numerals import Quantity

Value = Decimal | date | time | bool


def value_of(kind: ColumnType, text: str, units: tuple[str, ...] | None = None) -> Value | None:
    """None if the text is ambiguous or is no number, date, time or boolean. A number must be 0 or in one of `units`."""
    meanings = {parse.meaning for parse in kind.read(text.strip())}
    meaning = meanings.pop() if len(meanings) == 1 else None
    if isinstance(meaning, Quantity):
        fits = units is None or meaning.unit in units or not (meaning.amount or meaning.unit)
        return meaning.amount if fits else None
    return meaning if isinstance(meaning, Value) else None
