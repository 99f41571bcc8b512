"""Floors on generated tables that the prior was not trained on, and proof that each part is needed to reach them."""

import random
from datetime import date
from functools import cache

import numpy as np
import polars as pl
import pytest

import cellmend
from cellmend.noise.channel import Channel
from cellmend.statistics.malformation import Malformation
from examples.make_orders import orders
from training import exceptions, slips

STREETS = ["Harbour", "Market", "Station", "Orchard", "Windmill", "Meadow", "Chapel", "Garden", "College", "Forest"]
KINDS = {
    "typos": (slips.typos, ["customer", "city", "product", "department"]),
    "words": (slips.typos, ["address"]),
    "marks": (lambda setting: lambda text: text.replace(slips.one(text, setting.rng), "q"), ["address", "city", "sku"]),
    "blanks": (slips.blanks, ["city", "state", "product", "price"]),
    "conflicts": (slips.other_rows, ["city", "product", "department"]),
}
# Detection F1, suggestion F1, and the share of the errors that are put right unasked.
FLOORS = {
    "typos": (0.95, 0.95, 0.9),
    "words": (0.75, 0.75, 0.15),
    "marks": (0.9, 0.8, 0.55),
    "blanks": (0.9, 0.9, 0),
    "conflicts": (0.9, 0.9, 0),
}


@cache
def correct(seed):
    rng = random.Random(seed)
    rows = orders(500, 1, date(2026, 3, 1), rng)
    for row in rows:
        row["address"] = f"{rng.randrange(1, 900)} {rng.choice(STREETS)} {rng.choice(['Street', 'Avenue', 'Terrace'])}"
    return pl.DataFrame(rows).drop("total", "date")


def spoiled(kind, seed):
    (maker, names), rng, table = KINDS[kind], np.random.default_rng(seed), correct(seed).to_dict(as_series=False)
    for name in names:
        slip = maker(slips.Setting(list(table[name]), lambda _: "other", np.random.default_rng(seed), rng))
        for row in rng.choice(500, 30, replace=False):
            table[name][row] = slip(table[name][row])
    return pl.DataFrame(table)


def scores(kind):
    """The three figures of FLOORS, the correct cells overwritten, and the gap between confidence and accuracy."""
    parts, errors = [], 0
    for seed in range(2):
        dirty, truth = spoiled(kind, seed), correct(seed)
        found = cellmend.clean(dirty).findings
        errors += (dirty.to_numpy() != truth.to_numpy()).sum()
        parts.append(
            found.with_columns(
                truth=pl.Series([truth[cell] for cell in found["row", "column"].rows()], dtype=pl.String)
            )
        )
    found = pl.concat(parts).with_columns(
        wrong=pl.col("value") != pl.col("truth"), right=pl.col("suggestion") == pl.col("truth")
    )
    offered = found.drop_nulls("suggestion")
    bins = offered.group_by((pl.col("confidence") * 5).floor()).agg(gap=(pl.col("confidence") - pl.col("right")).sum())
    figures = (
        2 * found["wrong"].sum() / (found.height + errors),
        2 * offered["right"].sum() / (offered.height + errors),
        found.filter("applied")["right"].sum() / errors,
    )
    return figures, found.filter("applied", ~pl.col("wrong")).height, bins["gap"].abs().sum() / max(offered.height, 1)


def reaches_its_floors(kind, figures):
    return all(figure >= floor for figure, floor in zip(figures, FLOORS[kind], strict=True))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_error_is_repaired_without_harm_and_with_honest_confidence(kind):
    figures, overwritten, gap = scores(kind)
    assert reaches_its_floors(kind, figures), figures
    assert overwritten == 0 and gap < 0.2


def harm():
    """Cells changed, and the share of cells listed, in tables whose rare values are all true."""
    changed = listed = cells = 0
    for seed, add in enumerate([*exceptions.EXCEPTIONS] * 2):
        table = add(correct(0).to_numpy().astype(object)[:, 1:], np.random.default_rng(2**40 + seed))
        found = cellmend.clean(pl.DataFrame(table.tolist(), orient="row")).findings
        changed, listed, cells = changed + found["applied"].sum(), listed + found.height, cells + table.size
    return changed, listed / cells


def test_rare_true_values_are_never_changed_and_seldom_listed():
    changed, listed = harm()
    assert changed == 0 and listed < 0.002


def nothing(*_):
    return np.zeros(0, int), np.zeros(0, int)


NO_NOISE = Channel.learn([])
REMOVALS = {
    "the learned noise": ("marks", "cellmend.noise.channel.Channel.learn", lambda _: NO_NOISE),
    "the dependencies": ("conflicts", "cellmend.profile.table_counts.choose_dependencies", lambda *_: ()),
    "the table's words": ("words", "cellmend.profile.words.Words.respell", lambda *_: {}),
    "the near spellings": ("words", "cellmend.profile.near.NearIndex.neighbours", nothing),
    "the second stage": (
        "conflicts",
        "cellmend.statistics.model.second_stage",
        lambda _, features: features["first"].astype(float),
    ),
    "the ranker": (
        "blanks",
        "cellmend.statistics.ranking.ranks",
        lambda cells, _: np.arange(len(cells)) - np.searchsorted(cells, cells),
    ),
}


@pytest.mark.parametrize("part", REMOVALS)
def test_a_floor_fails_without(part, monkeypatch):
    kind, name, stand_in = REMOVALS[part]
    monkeypatch.setattr(name, stand_in)
    assert not reaches_its_floors(kind, scores(kind)[0])


def test_true_values_are_overwritten_without_the_sorts_of_change(monkeypatch):
    table = spoiled("typos", 0)
    rare = table["city"].value_counts().filter(pl.col("count") > 20).sort("count", "city")[0, "city"]
    row = (table["city"] == "Sacramento").arg_true()[0]
    table[row, "city"] = rare
    assert cellmend.clean(table).table[row, "city"] == rare
    monkeypatch.setattr("cellmend.statistics.change.malformation", lambda *_: Malformation.PLAIN)
    assert cellmend.clean(table).table[row, "city"] == "Sacramento"
