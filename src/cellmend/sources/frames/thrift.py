"""Thrift's compact protocol, in which Parquet stores its metadata. Fields that are not known here pass through."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cellmend.sources.varint import read_varint, varint

STOP, TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT, UUID = range(14)
FIXED_SIZES = {TRUE: 1, FALSE: 1, BYTE: 1, DOUBLE: 8, UUID: 16}  # Within a list. A field's truth is its type.
LONG = 15  # The most that half a byte holds.


class Items(NamedTuple):
    kind: int
    values: list[Any]


@dataclass
class Struct:
    """Values and their types, by field id. A value is an int, bytes, `Items` or a `Struct`."""

    values: dict[int, Any] = field(default_factory=dict)
    kinds: dict[int, int] = field(default_factory=dict)

    def put(self, key: int, kind: int, value: Any) -> None:
        self.values[key], self.kinds[key] = value, kind

    def items(self, key: int) -> list[Any]:
        """The list in a field, to read or to change in place. It is empty if the field is not set."""
        return self.values[key].values if key in self.values else []


def decode(data: bytes, at: int = 0, kind: int = STRUCT) -> tuple[Any, int]:
    """The value that starts `at` a place, and the place after it."""
    if kind in (I16, I32, I64):
        number, at = read_varint(data, at)
        return number >> 1 ^ -(number & 1), at
    if kind == BINARY or kind in FIXED_SIZES:
        size, at = read_varint(data, at) if kind == BINARY else (FIXED_SIZES[kind], at)
        if at + size > len(data):
            raise ValueError("the metadata is cut short")
        return data[at : at + size], at + size
    if kind in (LIST, SET):
        items, size = Items(data[at] & LONG, []), data[at] >> 4
        size, at = read_varint(data, at + 1) if size == LONG else (size, at + 1)
        for _ in range(size):
            value, at = decode(data, at, items.kind)
            items.values.append(value)
        return items, at
    if kind != STRUCT:
        raise ValueError("the metadata has a type that Parquet does not use")
    struct, key = Struct(), 0
    while data[at] != STOP:
        step, kind = divmod(data[at], LONG + 1)
        key, at = (key + step, at + 1) if step else decode(data, at + 1, I16)
        value, at = (b"", at) if kind in (TRUE, FALSE) else decode(data, at, kind)
        struct.put(key, kind, value)
    return struct, at + 1


def encode(value: Any, kind: int = STRUCT) -> bytes:
    if kind in (I16, I32, I64):
        return varint(value << 1 ^ value >> 63)
    if kind in (LIST, SET):
        size = len(value.values)
        header = bytes([min(size, LONG) << 4 | value.kind]) + (varint(size) if size >= LONG else b"")
        return header + b"".join(encode(item, value.kind) for item in value.values)
    if kind != STRUCT:
        return (varint(len(value)) if kind == BINARY else b"") + bytes(value)
    pieces, last = [], 0
    for key in sorted(value.values):
        kind, step, last = value.kinds[key], key - last, key
        pieces.append(bytes([step << 4 | kind]) if 0 < step <= LONG else bytes([kind]) + encode(key, I16))
        pieces.append(encode(value.values[key], kind))
    return b"".join(pieces) + bytes([STOP])
