"""The default model: count a table, learn from the counts and any labels, then judge it chunk by chunk."""

from cellmend.engine.model import FastModel, learn
from cellmend.engine.sampling import choose_rows
from cellmend.engine.setup import DEFAULT, Setup
from cellmend.profile.table_counts import Chunks, TableCounts, ValueCounts, count

__all__ = ["DEFAULT", "Chunks", "FastModel", "Setup", "TableCounts", "ValueCounts", "choose_rows", "count", "learn"]
