"""A cleaned column as real values. If one of its cells has none, it stays text."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

import polars as pl

from cellmend.tableschema.field import SchemaField
from cellmend.tableschema.forms import TEXTS, holds_numbers
from cellmend.tableschema.values import Value, value_of
from cellmend.types import ColumnSample, ColumnType, TextType, infer_type, sample_column
from cellmend.types.booleans import BooleanType
from cellmend.types.dates import DateType
from cellmend.types.number_survey import PLAIN
from cellmend.types.numbers import NumberType
from cellmend.types.numerals import places_of
from cellmend.types.protocol import SurveyingType
from cellmend.types.times import TimeType

# Text is a category where its values recur in this many rows on average, and are no more than this many.
CATEGORY_ROWS, MOST_CATEGORIES = 5, 1_000
DECIMAL_DIGITS, INTEGER_DIGITS = 38, 18  # What Arrow's types hold.
# An identifier is a number only while a spreadsheet or JavaScript would keep all of its digits.
_IDENTIFIER = r"^(0|[1-9][0-9]{0,14})$"
_LONG_IDENTIFIER = r"^[0-9]{16,}$"
_CODE = r"^[0-9]{4,}[A-Z]?$"
_YEAR = r"^(1[89]|20)[0-9]{2}$"
_CODE_WORDS = frozenset({"code", "zip", "zipcode", "postcode", "postal", "phone", "fax", "version", "sku", "ssn"})


@dataclass(frozen=True, eq=False)
class TypedColumn:
    """`counts` has the rows of each text that is no blank, commonest first. `blanks` has the texts that are one."""

    name: str
    kind: ColumnType
    counts: Mapping[str, int]
    blanks: Mapping[str, int]
    field: SchemaField | None

    @classmethod
    def of(
        cls,
        name: str,
        counts: Mapping[str, int],
        field: SchemaField | None,
        missing: Collection[str],
        types: Iterable[type[ColumnType]] = (),
    ) -> Self:
        """The type is taken from the cleaned texts, as answers and labels may have given them another form."""
        marks = {"", *missing, *(field.missing if field else ())}
        filled = {text: rows for text, rows in counts.items() if text not in marks}
        sample = sample_column(name, list(filled), list(filled.values()))
        kind = field.declare(sample) if field and field.declares else infer_type(sample, types)
        kind = kind.surveyed(filled, ()) if isinstance(kind, SurveyingType) else kind
        return cls(name, kind, filled, {text: counts[text] for text in marks & counts.keys()}, field)

    @cached_property
    def texts(self) -> pl.Series:
        return pl.Series(list(self.counts), dtype=pl.String)

    @cached_property
    def type(self) -> str:
        """Its type in a Table Schema."""
        if self.field and self.field.type != "any":
            return "string" if self.field.type in TEXTS and self.field.type != "year" else self.field.type
        if holds_numbers(self.kind) and not self._are_codes():
            return "number" if self._places else "integer"
        if isinstance(self.kind, DateType):
            return "datetime" if any(isinstance(value, datetime) for value in self._read.values()) else "date"
        if isinstance(self.kind, BooleanType | TimeType):
            return self.kind.name
        coded = ColumnSample(self.name, [], []).name_words & _CODE_WORDS
        if isinstance(self.kind, TextType) and self.counts and not coded and self.texts.str.contains(_IDENTIFIER).all():
            return "year" if self.texts.str.contains(_YEAR).all() else "integer"
        return "string"

    def _are_codes(self) -> bool:
        """Whether what reads as numbers are long identifiers, or end in a letter that is no unit, as in 50007C."""
        unit = self.kind.unit if isinstance(self.kind, NumberType) else ""
        return (len(unit) == 1 and unit.isalpha() and self.texts.str.contains(_CODE).all()) or self.texts.str.contains(
            _LONG_IDENTIFIER
        ).all()

    @cached_property
    def _read(self) -> dict[str, Value | None]:
        kind, units = self.kind, None
        if isinstance(kind, TextType):
            whole = self.texts.str.contains(_IDENTIFIER)
            return {text: Decimal(text) if fits else None for text, fits in zip(self.counts, whole, strict=True)}
        if isinstance(kind, NumberType):
            # Beside numbers with a unit, a bare one may be in any unit: 0.45 among percentages.
            units = (kind.unit, "") if not (kind.form.prefix or kind.form.suffix or kind.form.feet) else (kind.unit,)
            if "" in units and kind.survey.mark == "." and all(map(PLAIN.fullmatch, self.counts)):
                return {text: Decimal(text) for text in self.counts}
        return {text: value_of(kind, text, units) for text in self.counts}

    @cached_property
    def _places(self) -> int:
        return max((places_of(value) for value in self._read.values() if isinstance(value, Decimal)), default=0)

    @cached_property
    def values(self) -> dict[str, Any]:
        """The value of each text that has one of the column's type."""
        if self.type == "string":
            return {}
        read = {text: value for text, value in self._read.items() if value is not None}
        zoned = sum(self.counts[text] for text, value in read.items() if getattr(value, "tzinfo", None))
        in_utc = 2 * zoned > sum(map(self.counts.__getitem__, read))
        fitted = ((text, self._fitted(value, in_utc)) for text, value in read.items())
        return {text: value for text, value in fitted if value is not None}

    def _fitted(self, value: Value, in_utc: bool) -> Any:
        match self.type, value:
            case "integer" | "year", Decimal():
                return int(value) if value == value.to_integral_value() else None
            case "date", datetime():
                return value.date() if value.timetz() == time() else None
            case "datetime", date():
                moment = value if isinstance(value, datetime) else datetime.combine(value, time())
                if bool(moment.tzinfo) == in_utc:
                    with suppress(OverflowError):  # In UTC it would lie past an end of the calendar.
                        return moment.astimezone(UTC) if in_utc else moment
                return None
            case "time", time():
                return None if value.tzinfo else value
        return value

    @cached_property
    def dtype(self) -> pl.DataType | None:
        """The type that holds every value with every digit, or None if there is none."""
        values = self.values.values()
        match self.type:
            case "string":
                few = len(self.counts) <= min(sum(self.counts.values()) / CATEGORY_ROWS, MOST_CATEGORIES)
                listed = self.field is not None and self.field.allowed is not None
                return pl.Categorical() if listed or (few and self.counts) else pl.String()
            case "integer" | "year" | "number":
                whole = max(Decimal(max(map(abs, values), default=0) or 0).adjusted() + 1, 1)
                if self.type != "number" and whole <= INTEGER_DIGITS:
                    return pl.Int64()
                if whole + (places := self._places if self.type == "number" else 0) <= DECIMAL_DIGITS:
                    return pl.Decimal(INTEGER_DIGITS if whole + places <= INTEGER_DIGITS else DECIMAL_DIGITS, places)
                return pl.Float64() if all(Decimal(repr(float(Decimal(each)))) == each for each in values) else None
            case "datetime":
                return pl.Datetime("us", "UTC" if any(value.tzinfo for value in values) else None)
        return {"date": pl.Date(), "time": pl.Time(), "boolean": pl.Boolean()}[self.type]

    @cached_property
    def misfits(self) -> list[str]:
        """The texts that keep the column from having its type, commonest first."""
        if self.dtype is None:
            return sorted(self.counts, key=len, reverse=True)[:1]
        return [] if self.type == "string" else [text for text in self.counts if text not in self.values]

    @cached_property
    def _typed(self) -> pl.Series:
        cast = float if self.dtype == pl.Float64 else Decimal if self.dtype == pl.Decimal else lambda value: value
        return pl.Series([cast(self.values[text]) for text in self.counts], dtype=self.dtype)

    def converted(self, texts: pl.Series) -> pl.Series:
        """Some of the column's cells with their type. Blanks are null."""
        cells = texts.alias("cells")
        if self.misfits or self.type == "string":
            kept = cells.set(cells.is_in(list(self.blanks)).fill_null(False), None)
            return (kept if self.misfits or not self.dtype else kept.cast(self.dtype)).alias(texts.name)
        places = cells.cast(pl.Enum(self.texts), strict=False).to_physical()
        return self._typed.gather(places).alias(texts.name)
