"""Kinds of value. Each reads a text into its meaning and writes a meaning in a form, for every other package."""

from cellmend.types.inference import infer_type, sample_column
from cellmend.types.protocol import ColumnSample, ColumnType, Parse
from cellmend.types.text import TextType

__all__ = ["ColumnSample", "ColumnType", "Parse", "TextType", "infer_type", "sample_column"]
