"""Cells that are missing, and cells that do not parse as their column's number, date or address."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from cellmend.ml.detectors.found import Found, Predicate
from cellmend.ml.fields import DATE_FORMATS, is_address, is_placeholder
from cellmend.ml.sheet import Sheet
from cellmend.table import Bools

NUMBER_IN_TEXT = re.compile(r"\D*?(-?\d+(?:[.,]\d+)*)\D*")


def stateless(predicate: Predicate, sheet: Sheet, seed: int) -> Predicate:
    """Fit a predicate that has nothing to learn beyond the columns' types."""
    return predicate


def missing(sheet: Sheet) -> Found:
    return Found.cells(_missing(sheet))


def mistyped(sheet: Sheet) -> Found:
    """Flag what does not parse, and suggest the 12 of "12 kg", or a date read in another format."""
    flags = np.zeros(sheet.texts.shape, dtype=bool)
    numbers = np.full(sheet.texts.shape, np.nan)
    filled = np.isnan(sheet.numbers) & ~_missing(sheet)
    for position, field in enumerate(sheet.layout.fields):
        rows = np.flatnonzero(filled[:, position])
        if field.kind == "text" or not len(rows):
            continue
        texts = sheet.texts[rows, position]
        flags[rows, position] = ~is_address(texts) if field.kind == "address" else True
        if field.kind == "number":
            matches = map(NUMBER_IN_TEXT.fullmatch, texts)
            inside = pd.Series([match[1] if match else None for match in matches], dtype=object)
            readings = [(inside, mark) for mark in (field.form, ".", ",")]
        else:
            readings = [(pd.Series(texts), form) for form in DATE_FORMATS if field.kind == "date"]
        for cells, form in reversed(readings):
            read, _ = replace(field, form=form).read(cells)
            numbers[rows, position] = np.where(np.isnan(read), numbers[rows, position], read)
    return Found.cells(flags, sheet.put(~np.isnan(numbers), numbers, ""))


def _missing(sheet: Sheet) -> Bools:
    flags = np.isnan(sheet.numbers)
    flags[flags] = is_placeholder(sheet.texts[flags])
    return flags
