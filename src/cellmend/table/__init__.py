"""The table in memory, and the records about its cells that pass between the layers."""

from cellmend.table.columns import Bools, Column, Floats, Ints, Table, public_names
from cellmend.table.fix import Fix
from cellmend.table.records import (
    CELL,
    CHANGES,
    EDITS,
    FINDINGS,
    FIXES,
    KINDS,
    PREDICTIONS,
    Change,
    Kind,
    Label,
    Labels,
)
from cellmend.table.spill import Spill

__all__ = [
    "CELL",
    "CHANGES",
    "EDITS",
    "FINDINGS",
    "FIXES",
    "KINDS",
    "PREDICTIONS",
    "Bools",
    "Change",
    "Column",
    "Fix",
    "Floats",
    "Ints",
    "Kind",
    "Label",
    "Labels",
    "Spill",
    "Table",
    "public_names",
]
