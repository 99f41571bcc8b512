"""The Python interface, and the one place where sources, models, rules, deciding and stored files meet."""

from cellmend.api.changes import apply, undo
from cellmend.api.model import Model, load
from cellmend.api.result import Result
from cellmend.api.verbs import clean, fit, sample, schema
from cellmend.decide import Decision
from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Detector, RowCheck, Signal, ValueCheck, by_row
from cellmend.table import Fix
from cellmend.tableschema import Schema
from cellmend.types import ColumnSample, ColumnType, Parse

__all__ = [
    "ColumnContext",
    "ColumnSample",
    "ColumnType",
    "Decision",
    "Detector",
    "Fix",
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
