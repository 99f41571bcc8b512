"""The detector that lists the values outside a field's range, length or pattern."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property, partial

import polars as pl

from cellmend.detect.context import TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.errors import shown
from cellmend.rules.compare import anchored
from cellmend.tableschema.field import SchemaField
from cellmend.tableschema.forms import MOMENTS, NUMBERS
from cellmend.tableschema.schema import Schema
from cellmend.tableschema.values import Value, value_of
from cellmend.types import ColumnType
from cellmend.types.numbers import NumberType
from cellmend.types.protocol import SurveyingType

YEAR = re.compile(r"[0-9]{4}")
_BREAKS = {
    "minimum": (operator.lt, "below"),
    "maximum": (operator.gt, "above"),
    "exclusiveMinimum": (operator.le, "not above"),
    "exclusiveMaximum": (operator.ge, "not below"),
}


@dataclass(frozen=True, eq=False)
class SchemaConstraints:
    """`forms` lists the cells that a declared type cannot read, and `reference` those outside a list of texts."""

    schema: Schema
    name: str = "schema"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            field, kind = self.schema.fields.get(column.name), column.type
            if field and (field.constraints.keys() - {"required", "unique"} or field.type in ("integer", "year")):
                kind = kind.surveyed(column.counts, ()) if isinstance(kind, SurveyingType) else kind
                yield ValueCheck(column.position, FieldCheck(field, kind).signals)


@dataclass(frozen=True, eq=False)
class FieldCheck:
    field: SchemaField
    kind: ColumnType

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        texts = [text for text in texts if text not in self.field.missing]
        reasons = dict(self._of_texts(pl.Series(texts, dtype=pl.String)))
        if self.field.type == "year" or self.field.bounds or self._allowed is not None:
            reasons |= {text: why for text in texts if (why := self._of_value(text))}
        elif self.field.type == "integer":
            reasons |= {text: why for text in texts if not text.isdigit() and (why := self._of_value(text))}
        return {text: Signal("rule", why, evidence="constraint") for text, why in reasons.items()}

    def _of_texts(self, texts: pl.Series) -> Iterator[tuple[str, str]]:
        given, lengths = self.field.constraints, texts.str.len_chars()
        broken = {}
        if "pattern" in given:
            unmatched = ~texts.str.contains(anchored(given["pattern"]))
            broken[f"it does not match the schema's pattern {shown(given['pattern'])}"] = unmatched
        if "minLength" in given:
            broken[f"it is shorter than the schema's {given['minLength']} characters"] = lengths < given["minLength"]
        if "maxLength" in given:
            broken[f"it is longer than the schema's {given['maxLength']} characters"] = lengths > given["maxLength"]
        return ((text, why) for why, mask in broken.items() for text in texts.filter(mask))

    @cached_property
    def _allowed(self) -> set[Value] | None:
        listed = self.field.allowed if self.field.type in (*NUMBERS, *MOMENTS) else None
        return None if listed is None else set(map(partial(self.field.constant, "enum"), listed))

    def _of_value(self, text: str) -> str | None:
        if self.field.type == "year" and not YEAR.fullmatch(text):
            return "it is not a year, which the schema asks for"
        units = ("", self.kind.unit) if isinstance(self.kind, NumberType) else None
        if (value := Decimal(text) if self.field.type == "year" else value_of(self.kind, text, units)) is None:
            return None
        if self.field.type == "integer" and isinstance(value, Decimal) and value != value.to_integral_value():
            return "it is not a whole number, which the schema asks for"
        if self._allowed is not None and value not in self._allowed:
            return "it is not among the schema's values for this column"
        for key, bound in self.field.bounds.items():
            breaks, words = _BREAKS[key]
            if breaks(_comparable(value), _comparable(bound)):
                return f"it is {words} the schema's {key} of {self.field.constraints[key]}"
        return None


def _comparable(value: Value) -> Decimal | float:
    """A moment without a zone is compared as if it were in UTC."""
    if isinstance(value, Decimal | bool):
        return value
    if not isinstance(value, datetime):
        value = datetime.combine(value, time()) if isinstance(value, date) else datetime.combine(date.min, value)
    offset = value.utcoffset()
    return (value.replace(tzinfo=None) - datetime.min).total_seconds() - (offset.total_seconds() if offset else 0)
