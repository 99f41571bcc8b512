"""What a network learned as plain data: JSON for its structure and texts, and arrays that suit safetensors."""

from dataclasses import Field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import jax
import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def stored_name(field: Field[Any]) -> str:
    """A field's name in a saved model, which stays the same when the field is renamed."""
    return str(field.metadata.get("stored_as", field.name))


def flatten(value: Any, arrays: Arrays, path: str) -> Any:
    """`value` as JSON. Its arrays are added to `arrays`, and stand there as their names."""
    if is_dataclass(value):
        parts = {stored_name(each): getattr(value, each.name) for each in fields(value)}
        return {name: flatten(part, arrays, f"{path}.{name}") for name, part in parts.items()}
    if isinstance(value, tuple):
        return [flatten(item, arrays, f"{path}.{at}") for at, item in enumerate(value)]
    if isinstance(value, np.ndarray | jax.Array):
        arrays[path] = np.ascontiguousarray(value)
        return {"array": path}
    return value


def rebuild(kind: Any, plain: Any, arrays: Arrays) -> Any:
    """Undo `flatten`. The annotations of `kind` say what is built, never the data."""
    if isinstance(kind, UnionType):
        return None if plain is None else rebuild(next(k for k in get_args(kind) if k is not NoneType), plain, arrays)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{each.name: rebuild(hints[each.name], plain[stored_name(each)], arrays) for each in fields(kind)})
    if get_origin(kind) is tuple:
        return tuple(rebuild(get_args(kind)[0], item, arrays) for item in plain)
    if kind in (str, int, float):
        return kind(plain)
    return jax.device_put(arrays[plain["array"]]) if kind is jax.Array else arrays[plain["array"]]
