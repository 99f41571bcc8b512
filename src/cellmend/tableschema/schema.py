"""A whole schema: its file, its fields, and the rules and blanks that follow from them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from json import dumps, loads
from pathlib import Path
from typing import Any, Self

from cellmend.errors import InputError, first_line, shown
from cellmend.rules.scanner import quote
from cellmend.sources import PathLike, output
from cellmend.sources.limits import MEGABYTE
from cellmend.sources.outputs import SHARED, together
from cellmend.tableschema.field import SchemaField, missing_values
from cellmend.tableschema.forms import Descriptor
from cellmend.types.placeholders import NULL, placeholder

LARGEST_SCHEMA = 16 * MEGABYTE


@dataclass(frozen=True, eq=False)
class Schema:
    """A Frictionless Table Schema. `descriptor` is its JSON, and `mode` the most permissions that its file may have."""

    descriptor: Descriptor
    fields: Mapping[str, SchemaField] = field(repr=False)
    keys: tuple[tuple[str, ...], ...] = field(repr=False)
    mode: int = field(default=SHARED, repr=False)

    @classmethod
    def of(cls, given: "GivenSchema") -> "Schema":
        if isinstance(given, Schema):
            return given
        is_path = isinstance(given, str | os.PathLike)
        try:
            return cls._checked(_read_json(Path(given)) if isinstance(given, str | os.PathLike) else _as_json(given))
        except InputError as error:
            raise InputError(f"{given if is_path else 'schema'}: {error}") from None

    @classmethod
    def _checked(cls, descriptor: Any) -> Self:
        if not isinstance(descriptor, dict) or not isinstance(descriptor.get("fields"), list):
            raise InputError('it is no Table Schema, as it lacks a list of "fields"; `cellmend schema` writes one')
        blanks, fields = missing_values(descriptor.get("missingValues", [""])), {}
        for number, each in enumerate(descriptor["fields"], 1):
            if not isinstance(each, dict) or not isinstance(each.get("name"), str):
                raise InputError(f'field {number} has no "name"')
            try:
                if each["name"] in fields:
                    raise InputError("it is listed twice; keep one")
                fields[each["name"]] = SchemaField(each, missing_values(each.get("missingValues", blanks)))
                fields[each["name"]].check()
            except InputError as error:
                raise InputError(f"field {shown(each['name'])}: {error}") from None
        unique = descriptor.get("uniqueKeys", [])
        keys = [descriptor.get("primaryKey", []), *(unique if isinstance(unique, list) else [unique])]
        named = tuple(tuple(key) if isinstance(key, list) else (key,) for key in keys)
        for name in (name for key in named for name in key):
            if not isinstance(name, str) or name not in fields:
                raise InputError(f"a key names the field {shown(str(name))}, which is not listed")
        return cls(descriptor, fields, named)

    @property
    def json(self) -> bytes:
        return dumps(self.descriptor, indent=2, ensure_ascii=False).encode() + b"\n"

    def save(self, path: PathLike) -> None:
        """Write the schema as JSON, to edit and pass back as `schema`."""
        with together(self.mode), output(path) as stream:
            stream.write(self.json)

    def named_as(self, names: Sequence[str]) -> "Schema":
        """The schema with a table's own spelling of each name that differs from it in case or padding alone."""
        spare = {name.strip().casefold(): name for name in names if name not in self.fields}
        new = {old: old if old in names else spare.pop(old.strip().casefold(), old) for old in self.fields}
        if self.fields and not set(new.values()) & set(names):
            raise InputError(f"the table has none of the schema's fields, such as {shown(next(iter(new)))}")
        if all(old == name for old, name in new.items()):
            return self
        primary, *unique = ([new[name] for name in key] for key in self.keys)
        fields = [{**each.descriptor, "name": new[name]} for name, each in self.fields.items()]
        return self._checked({**self.descriptor, "fields": fields, "primaryKey": primary, "uniqueKeys": unique})

    @property
    def marks(self) -> frozenset[str]:
        """The texts to leave as blanks. A printed null is still emptied where the schema takes an empty cell too."""
        listed = ((text, "" in each.missing) for each in self.fields.values() for text in each.missing if text)
        return frozenset(text for text, empty in listed if not (empty and placeholder(text) == NULL))

    @property
    def declared(self) -> dict[str, SchemaField]:
        return {name: each for name, each in self.fields.items() if each.declares}

    @property
    def references(self) -> dict[str, list[str]]:
        """The texts that each column may hold, where the schema lists them."""
        return {
            name: each.allowed for name, each in self.fields.items() if each.allowed and each.type in ("string", "any")
        }

    def rules(self, names: Sequence[str]) -> Iterator[str]:
        """What it says of the blanks and repeats of these columns, as rules."""
        present = [each for each in self.fields.values() if each.name in names]
        for each in present:
            if each.constraints.get("required") or each.name in self.keys[0]:
                yield f"{quote(each.name, '`')} not blank"
        for key in (*self.keys, *((each.name,) for each in present if each.constraints.get("unique"))):
            if key and set(key) <= set(names):
                yield ", ".join(quote(name, "`") for name in key) + " unique"


GivenSchema = PathLike | Schema | Mapping[str, Any]


def _read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_SCHEMA + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"it cannot be read: {getattr(error, 'strerror', None) or first_line(error)}") from None
    if len(data) > LARGEST_SCHEMA:
        raise InputError(f"it is over {LARGEST_SCHEMA // MEGABYTE} MB, the limit for a schema")
    try:
        return _as_json(loads(data))
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON: {first_line(error)}") from None


def _as_json(given: object) -> Any:
    """A copy that holds nothing but what a file can."""
    try:
        return loads(dumps(given, ensure_ascii=False, allow_nan=False).encode())
    except (TypeError, ValueError) as error:
        raise InputError(first_line(error)) from None
