"""What the detectors make of one column, or of a generator's tables."""

import random
from typing import NamedTuple

import polars as pl

import cellmend


class Outcome(NamedTuple):
    """The shares of wrong cells that were `fixed` and rightly `suggested`, and counts of correct cells."""

    fixed: float
    suggested: float
    harmed: int
    alarms: int


def found(values, disable=(), name="x", **options):
    return cellmend.clean(pl.DataFrame({name: values}), disable=["statistics", *disable], **options).findings


def suggested(values, **options):
    return dict(found(values, **options).select("value", "suggestion").iter_rows())


def mended(values, **options):
    return dict(found(values, **options).filter("applied").select("value", "suggestion").iter_rows())


def outcome(generator, seed=0, tables=3, disable=()):
    wrong = fixed = right = harmed = alarms = 0
    for at in range(tables):
        messy = generator(random.Random(f"test {seed} {at}"))
        options = {"references": messy.references} if messy.references else {}
        findings = cellmend.clean(pl.DataFrame(messy.dirty), disable=["statistics", *disable], **options).findings
        wrong += sum(a != b for name in messy.dirty for a, b in zip(messy.dirty[name], messy.clean[name], strict=True))
        for row, name, new, applied in findings.select("row", "column", "suggestion", "applied").iter_rows():
            truth = messy.clean[name][row]
            correct = messy.dirty[name][row] == truth
            fixed, right = fixed + (applied and new == truth), right + (new == truth)
            harmed, alarms = harmed + (applied and correct), alarms + correct
    return Outcome(fixed / max(wrong, 1), right / max(wrong, 1), harmed, alarms)
