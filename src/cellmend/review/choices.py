"""The types that a user can choose for a column. Each is a field of the model's schema, which is saved with it."""

from collections.abc import Mapping

from cellmend.tableschema import Schema
from cellmend.tableschema.forms import KIND_FORMS, Descriptor

FIELDS: dict[str, Descriptor] = {
    "text": {"type": "string"},
    **{name: {"type": name} for name in ("number", "date", "datetime", "time", "boolean")},
    **{kind: {"type": "string", "kind": kind} for kind in KIND_FORMS},
}


def schema_with(schema: Schema | None, types: Mapping[str, str]) -> Schema | None:
    """A schema in which these columns have these types. What it said of them before is dropped."""
    if not types:
        return schema
    fields = {name: field.descriptor for name, field in schema.fields.items()} if schema else {}
    fields |= {column: {"name": column, **FIELDS[name]} for column, name in types.items()}
    return Schema.of({**(schema.descriptor if schema else {}), "fields": list(fields.values())})
