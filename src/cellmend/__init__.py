"""Find the wrong cells in a table and mend them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cellmend.errors import InputError

if TYPE_CHECKING:
    from cellmend.api import (
        ColumnContext,
        ColumnSample,
        ColumnType,
        Decision,
        Detector,
        Fix,
        Model,
        Parse,
        Result,
        RowCheck,
        Schema,
        Signal,
        TableContext,
        ValueCheck,
        apply,
        by_row,
        clean,
        fit,
        load,
        sample,
        schema,
        undo,
    )

__all__ = [
    "ColumnContext",
    "ColumnSample",
    "ColumnType",
    "Decision",
    "Detector",
    "Fix",
    "InputError",
    "Model",
    "Parse",
    "Result",
    "RowCheck",
    "Schema",
    "Signal",
    "TableContext",
    "ValueCheck",
    "apply",
    "by_row",
    "clean",
    "fit",
    "load",
    "sample",
    "schema",
    "undo",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import cellmend` and `cellmend --help` are quick."""
    if name in __all__:
        return getattr(import_module("cellmend.api"), name)
    if name in ("ml", "spark"):
        return import_module(f"cellmend.{name}")
    raise AttributeError(f"module 'cellmend' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
