"""The schema that a cleaned table shows. A constraint is written only where many rows bear it out."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any

from cellmend.errors import shown
from cellmend.tableschema.forms import NUMBERS, form_of
from cellmend.tableschema.schema import Schema
from cellmend.tableschema.typed import TypedColumn
from cellmend.types import ColumnSample, TextType
from cellmend.types.placeholders import NULL, WORD, placeholder

# The rows that it takes to show that a column has no blanks, no negative numbers or no repeats.
SHOWING_ROWS = 100
# A list of values, or a bound, is shown where each value has this many rows and there are at most this many values.
VALUE_ROWS, MOST_LISTED = 10, 12
_KEY_WORDS = frozenset({"id", "key", "code", "no", "number", "ref", "uuid"})


def describe_table(
    columns: Sequence[TypedColumn],
    suspected: Mapping[str, Collection[str]],
    blanked: Mapping[str, Collection[str]],
    given: Schema | None,
) -> Schema:
    """`suspected` and `blanked` are each column's texts that still seem wrong, and that were emptied.

    What a `given` schema says stands.
    """
    fields = [
        each.field.descriptor if each.field else _field(each, suspected.get(each.name, ()), blanked.get(each.name, ()))
        for each in columns
    ]
    key = next((each.name for at, each in enumerate(columns) if _is_key(each, at)), None)
    descriptor = {"fields": fields, "missingValues": [""], **({"primaryKey": [key]} if key is not None else {})}
    if given:
        absent = [each.descriptor for name, each in given.fields.items() if name not in {c.name for c in columns}]
        descriptor = {**given.descriptor, "fields": [*fields, *absent]}
    return Schema.of(descriptor)


def _field(column: TypedColumn, suspected: Collection[str], blanked: Collection[str]) -> dict[str, Any]:
    field = {"name": column.name, "type": column.type if column.counts else "any", **form_of(column.kind)}
    if column.type == "boolean" and "trueValues" not in field:
        words = [[text for text, value in column.values.items() if value is each] for each in (True, False)]
        field |= {key: texts for key, texts in zip(("trueValues", "falseValues"), words, strict=True) if texts}
    marks = [text for text in (*blanked, *column.misfits) if placeholder(text.strip()) in (NULL, WORD)]
    if len(marks := sorted({"", *marks, *column.blanks})) > 1:
        field["missingValues"] = marks
    counts = {text: rows for text, rows in column.counts.items() if text not in suspected and text not in marks}
    # A third answer beside yes and no, or a region among states, is no error, but a declared type would list it.
    if "kind" in field or column.type == "boolean":
        other = next((text for text in counts if not column.kind.read(text)), None)
        if other is not None:
            remark = f"Mostly of the kind {column.kind.name}, but also such as {shown(other)}"
            field = {key: field[key] for key in ("name", "type", "missingValues") if key in field}
            field |= {"type": "any", "description": remark}
    constraints = _range(column, counts) if column.type in NUMBERS else {}
    if column.type == "string" and isinstance(column.kind, TextType) and _are_listed(counts):
        constraints["enum"] = sorted(counts)
    if not column.blanks and len(marks) == 1 and sum(counts.values()) >= SHOWING_ROWS:
        constraints["required"] = True
    return field | ({"constraints": constraints} if constraints else {})


def _are_listed(counts: Mapping[Any, int]) -> bool:
    return 1 < len(counts) <= MOST_LISTED and min(counts.values()) >= VALUE_ROWS


def _range(column: TypedColumn, counts: Mapping[str, int]) -> dict[str, Any]:
    """The ends of a scale, such as a rating, or else that numbers are not negative or are shares."""
    values = {column.values[text]: rows for text, rows in counts.items() if text in column.values}
    if sum(values.values()) < SHOWING_ROWS or isinstance(column.kind, TextType):
        return {}
    low, high = min(values), max(values)
    if column.type == "integer" and _are_listed(values) and high - low == len(values) - 1 and low in (0, 1):
        return {"minimum": low, "maximum": high}
    top = next((end for end in (1, 100) if high == Decimal(end) and values[high] >= VALUE_ROWS), None)
    return {} if low < 0 else {"minimum": 0} | ({} if top is None else {"maximum": top})


def _is_key(column: TypedColumn, position: int) -> bool:
    named = position == 0 or bool(ColumnSample(column.name, [], []).name_words & _KEY_WORDS)
    distinct = not column.blanks and len(column.counts) == sum(column.counts.values()) >= SHOWING_ROWS
    return named and distinct and column.type in ("string", "integer") and not column.texts.str.contains(" ").any()
