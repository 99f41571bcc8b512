"""What is said about single cells: by the user (labels), by a model (predictions), and in the end (findings, edits)."""

from dataclasses import dataclass
from typing import Literal, get_args

import polars as pl

Kind = Literal["typo", "missing", "format", "conflict", "outlier", "misplaced", "rule"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# The three sorts of change, safest first. The value means the same as its suggestion, cannot be true, or could be.
Change = Literal["respelling", "correction", "replacement"]
CHANGES: tuple[Change, ...] = get_args(Change)


@dataclass(frozen=True)
class Label:
    """A cell that the user checked: `value` is what it held and `truth` what it should. A blank is ""."""

    row: int
    column: int
    value: str
    truth: str

    @property
    def wrong(self) -> bool:
        return self.value != self.truth


Labels = tuple[Label, ...]

# The columns that name a cell in the frames below.
CELL = ["row", "column"]

# What a model says of a suspect cell. `column` is a position, and `action` describes the `fix`. A `fallback` is the
# sure respelling of the value, which stands if the user rejects the suggestion.
PREDICTIONS = pl.Schema(
    {
        "row": pl.Int64,
        "column": pl.Int32,
        "probability": pl.Float64,
        "kind": pl.String,
        "reason": pl.String,
        "suggestion": pl.String,
        "confidence": pl.Float64,
        "change": pl.String,
        "detector": pl.String,
        "fix": pl.String,
        "action": pl.String,
        "whole_row": pl.Boolean,
        "fallback": pl.String,
    }
)

FINDINGS = pl.Schema(
    {
        "row": pl.Int64,
        "column": pl.String,
        "value": pl.String,
        "probability": pl.Float64,
        "kind": pl.String,
        "reason": pl.String,
        "suggestion": pl.String,
        "confidence": pl.Float64,
        "applied": pl.Boolean,
        "fix": pl.String,
        "detector": pl.String,
    }
)

FIXES = pl.Schema(
    {
        "id": pl.String(),
        "description": pl.String(),
        "column": pl.String(),
        "cells": pl.Int64(),
        "examples": pl.List(pl.Struct({"before": pl.String, "after": pl.String})),
        "confidence": pl.Float64(),
        "status": pl.String(),
    }
)

# New text for a cell. `column` is a position.
EDITS = pl.Schema({"row": pl.Int64, "column": pl.Int32, "value": pl.String})
