"""One field of a schema, checked so that nothing later fails on it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from cellmend.errors import InputError, nearest, shown
from cellmend.rules.compare import anchored
from cellmend.tableschema.forms import FIELD_TYPES, MOMENTS, NUMBERS, Descriptor, declared_type
from cellmend.tableschema.values import Value, value_of
from cellmend.types import ColumnSample, ColumnType
from cellmend.types.numbers import NumberType

BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_TEXT, _FLAG, _LIST = (str, "text"), (bool, "true or false"), (list, "a list")
_KEYS = {
    **dict.fromkeys(("type", "format", "decimalChar", "groupChar", "unit", "kind", "form"), _TEXT),
    **dict.fromkeys(("trueValues", "falseValues", "missingValues", "categories"), _LIST),
    "bareNumber": _FLAG,
    "constraints": (dict, "an object"),
}
_CONSTRAINTS = {
    **dict.fromkeys(("required", "unique"), _FLAG),
    **dict.fromkeys(("minLength", "maxLength"), (int, "a whole number")),
    **dict.fromkeys((*BOUNDS, "jsonSchema"), (object, "")),
    "pattern": _TEXT,
    "enum": _LIST,
}


@dataclass(frozen=True, eq=False)
class SchemaField:
    """`missing` are the texts that stand for a blank in its column."""

    descriptor: Descriptor
    missing: tuple[str, ...]

    @property
    def name(self) -> str:
        return str(self.descriptor["name"])

    @property
    def type(self) -> str:
        return str(self.descriptor.get("type", "any"))

    @property
    def constraints(self) -> Descriptor:
        constraints: Descriptor = self.descriptor.get("constraints", {})
        return constraints

    @property
    def declares(self) -> bool:
        return self.type != "any" or "kind" in self.descriptor

    def declare(self, sample: ColumnSample) -> ColumnType:
        return declared_type(self.descriptor, sample)

    @cached_property
    def allowed(self) -> list[str] | None:
        """The values that it may hold, as the schema writes them."""
        listed = self.constraints.get("enum", self.descriptor.get("categories"))
        return None if listed is None else [_text(each) for each in listed]

    @cached_property
    def bounds(self) -> dict[str, Value]:
        given = {key: _text(self.constraints[key]) for key in BOUNDS if key in self.constraints}
        if given and self.type not in (*NUMBERS, *MOMENTS, "year"):
            return {}
        return {key: self.constant(key, text) for key, text in given.items()}

    def constant(self, key: str, text: str) -> Value:
        """A value in a constraint. JSON writes a number with a point, whatever the column does."""
        numeric = self.type in (*NUMBERS, "year")
        kinds = [NumberType.declared()] * numeric + [self.declare(ColumnSample(self.name, [], []))]
        if (value := next((found for kind in kinds if (found := value_of(kind, text)) is not None), None)) is None:
            raise InputError(f"{key} has {shown(text)}, which is no {self.type}")
        return value

    def check(self) -> None:
        _check_classes(self.descriptor, _KEYS)
        if unknown := self.constraints.keys() - _CONSTRAINTS.keys():
            raise InputError(f"there is no constraint {shown(min(unknown))}; {nearest(min(unknown), _CONSTRAINTS)}")
        _check_classes(self.constraints, _CONSTRAINTS)
        if self.type not in FIELD_TYPES:
            raise InputError(f"there is no type {shown(self.type)}; {nearest(self.type, FIELD_TYPES)}")
        words = [self.descriptor[key] for key in ("trueValues", "falseValues") if key in self.descriptor]
        if not all(each and all(isinstance(word, str) and word for word in each) for each in words):
            raise InputError("trueValues and falseValues must each list one text or more")
        if len(words) == 2 and (both := set(words[0]) & set(words[1])):
            raise InputError(f"{shown(min(both))} is among both trueValues and falseValues")
        self.declare(ColumnSample(self.name, [], []))
        for text in self.allowed or () if self.type in (*NUMBERS, *MOMENTS) else ():
            self.constant("enum", text)
        _ = self.bounds
        if (pattern := self.constraints.get("pattern")) is not None:
            with suppress(pl.exceptions.PolarsError):
                pl.Series([""]).str.contains(pattern)  # Alone first, or "a)|(b" would escape from its anchors.
                pl.Series([""]).str.contains(anchored(pattern))
                return
            raise InputError(
                f"the pattern {shown(pattern)} cannot be used; look-around and back-references are not read"
            )


def missing_values(listed: Any) -> tuple[str, ...]:
    if not isinstance(listed, Sequence) or isinstance(listed, str):
        raise InputError("missingValues must be a list of texts")
    return tuple(map(_text, listed))


def _text(value: Any) -> str:
    """A listed value may be an object with a `value` and a `label`."""
    value = value.get("value") if isinstance(value, dict) else value
    return str(value).lower() if isinstance(value, bool) else str(value)


def _check_classes(descriptor: Descriptor, expected: Descriptor) -> None:
    for key, (cls, what) in expected.items():
        if key in descriptor and not isinstance(descriptor[key], cls):
            raise InputError(f"{key} must be {what}")
