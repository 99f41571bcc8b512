"""What holds of every detector's changes and reasons, on the generated tables."""

import ast
import random
import re

import polars as pl
import pytest

import cellmend
from training.mess import generators

TEXT = r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
ROWS = r"([\d,]+) rows? ha(?:s|ve)"
COUNTED = (rf"differs from {TEXT} in [^,]+, and {ROWS} that spelling", rf"is the same \w+ as {TEXT}, which {ROWS}")
SHOWN = rf"(?:form (?:in this column )?is that of|one of which is that of|laid out like|and only) {TEXT}"
SPELLINGS = ("clusters", "aliases", "lists")


@pytest.fixture(scope="module")
def runs():
    tables = [pl.DataFrame(each(random.Random(f"invariants {name}")).dirty) for name, each in generators().items()]
    return [(table, cellmend.clean(table, disable=["statistics"])) for table in tables]


def test_every_count_and_example_in_a_reason_is_true(runs):
    counts = examples = 0
    for table, result in runs:
        for name, reason in result.findings.select("column", "reason").unique().iter_rows():
            if "…" in reason:
                continue
            for text, rows in (claim for pattern in COUNTED for claim in re.findall(pattern, reason)):
                assert (table[name] == ast.literal_eval(text)).sum() == int(rows.replace(",", "")), reason
                counts += 1
            for text in re.findall(SHOWN, reason):
                assert ast.literal_eval(text) in table[name], reason
                examples += 1
    assert counts > 20 and examples > 20


def test_a_second_run_changes_nothing(runs):
    for _, result in runs:
        again = cellmend.clean(result.table, disable=["statistics"]).findings.filter("applied")
        assert not again.select("column", "detector", "value", "suggestion").unique().rows()


def test_no_two_spellings_trade_places(runs):
    for _, result in runs:
        merges = result.findings.filter("applied", pl.col("detector").is_in(SPELLINGS))
        changes = set(merges.select("column", "value", "suggestion").iter_rows())
        assert not {(name, new, old) for name, old, new in changes} & changes
