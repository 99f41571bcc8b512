"""The default model: count a table, learn from the counts and any labels, then judge it chunk by chunk."""

from cellmend.engine.model import Model, learn
from cellmend.engine.sampling import choose_rows
from cellmend.profile.census import Census, Chunks, ValueCounts, count

__all__ = ["Census", "Chunks", "Model", "ValueCounts", "choose_rows", "count", "learn"]
