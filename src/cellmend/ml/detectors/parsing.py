"""Cells that are missing, and cells that do not parse as their column's number, date or address."""

import numpy as np

from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors.detection import Detection, Predicate
from cellmend.ml.fields import is_address, is_placeholder
from cellmend.table import Bools
from cellmend.types.numbers import NumberType
from cellmend.types.numerals import read_numeral


def stateless(predicate: Predicate, data: Dataset, seed: int) -> Predicate:
    """Fit a predicate that has nothing to learn beyond the columns' types."""
    return predicate


def missing(data: Dataset) -> Detection:
    return Detection.cells(_missing(data))


def mistyped(data: Dataset) -> Detection:
    """Flag what does not parse, and suggest the 12 of "12 kg"."""
    flags = np.isnan(data.numbers) & ~_missing(data)
    numbers = np.full(flags.shape, np.nan)
    for position, field in enumerate(data.layout.fields):
        rows = np.flatnonzero(flags[:, position])
        texts = data.texts[rows, position]
        if isinstance(field.type, NumberType):
            numerals = (read_numeral(text.strip(), field.type.survey.mark) for text in texts)
            numbers[rows, position] = [float(each[0].amount) if each else np.nan for each in numerals]
        elif not field.numeric:
            flags[rows, position] = field.kind == "address" and ~is_address(texts)
    return Detection.cells(flags, data.put(np.isfinite(numbers), numbers, ""))


def _missing(data: Dataset) -> Bools:
    flags = np.isnan(data.numbers)
    flags[flags] = is_placeholder(data.texts[flags])
    return flags
