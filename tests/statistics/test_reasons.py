"""Every count and example in a reason of the statistics is recomputed from the table."""

import ast
import random
import re
from datetime import date

import numpy as np
import polars as pl
import pytest

import cellmend
from examples.make_orders import orders
from training.spoil import spoil
from training.tables import Corpus

TEXT = r"""(a blank|blank|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
ROWS, NUMBER = r"([\d,]+) rows? ha(?:s|ve)", r"(-?[\d,.e+]+)"


def text(quoted):
    return "" if quoted.endswith("blank") else ast.literal_eval(quoted)


def count(digits):
    return int(digits.replace(",", ""))


def check(found, table, labels):
    """Assert each claim of a finding's reason, and return the kinds of claim that it makes."""
    reason, name, made = found["reason"], found["column"], set()
    others = table.with_row_index().filter(pl.col("index") != found["row"])
    if claim := re.search(rf"([\d,]+) of the ([\d,]+) other rows with (.+) have {name} {TEXT}", reason):
        group = others.filter(**{key: text(value) for key, value in re.findall(rf"(\w+) {TEXT}", claim[3])})
        assert (count(claim[1]), count(claim[2])) == ((group[name] == text(claim[4])).sum(), group.height), reason
        made.add("key")
    if claim := re.search(r"as in (?:no other row|([\d,]+) of the ([\d,]+) other rows)", reason):
        assert count(claim[1] or "0") == (others[name] == found["value"]).sum(), reason
        assert not claim[2] or count(claim[2]) == others.height
        made.add("absent")
    for rows, value in re.findall(rf"{ROWS} (?:this value|{TEXT})", reason):
        assert count(rows) == (table[name] == (text(value) if value else found["value"])).sum(), reason
        made.add("rows")
    if claim := re.search(rf"at least 96% of the numbers in {name} lie between {NUMBER} and {NUMBER}", reason):
        numbers = table[name].cast(pl.Float64, strict=False).drop_nulls()
        assert numbers.is_between(*(float(end.replace(",", "")) for end in claim.groups())).mean() >= 0.95, reason
    if claim := re.search(rf"you corrected this value to {TEXT}", reason):
        assert any(table[row, name] == found["value"] and said[name] == text(claim[1]) for row, said in labels.items())
    return made


@pytest.mark.parametrize("first_seed", [0, 8])
def test_every_count_and_example_in_a_reason_is_true(first_seed):
    made = set()
    for seed in range(first_seed, first_seed + 8):
        truth = pl.DataFrame(orders(300, 1, date(2026, 3, 1), random.Random(seed)))
        cells = truth.to_numpy().astype(object)
        table = pl.DataFrame(
            spoil(cells, Corpus([cells]), np.random.default_rng(seed)).tolist(), truth.schema, orient="row"
        )
        labels = {row: truth.row(row, named=True) for row in range(10 * (seed % 2))}
        for found in cellmend.clean(table, labels).findings.filter(detector="statistics").iter_rows(named=True):
            made |= set() if "…" in found["reason"] else check(found, table, labels)
    assert made == {"key", "absent", "rows"}
