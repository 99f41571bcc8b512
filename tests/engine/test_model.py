import os
import random
import subprocess
import sys
from datetime import date

import numpy as np
import polars as pl
import pytest

import cellmend
from cellmend import engine
from cellmend.statistics.study import well_spelt
from cellmend.table import Label, Table
from examples.make_orders import orders, spoil
from tests.tables import CITIES, changes, drawn, findings, shipments


def messy(rows=600, seed=0):
    rng = random.Random(seed)
    table = orders(rows, 1, date(2026, 3, 1), rng)
    truth = pl.DataFrame(table)
    spoil(table, rng)
    return pl.DataFrame(table), truth


def test_one_chunk_and_seven_give_equal_predictions():
    dirty, truth = messy()
    table = Table.from_frame(dirty)
    labels = tuple(Label(row, at, dirty[row, at], truth[row, at]) for row in range(40) for at in range(dirty.width))

    def predict(parts):
        chunks = [table.take(rows) for rows in np.array_split(np.arange(len(table)), parts)]
        model = engine.learn(engine.count(lambda: chunks), labels, table.take(np.arange(40)))
        return pl.concat(map(model.predict, chunks))

    assert predict(1).height > 40
    assert predict(1).equals(predict(7))


@pytest.mark.parametrize("seed", range(3))
def test_most_errors_are_put_right_and_nothing_else_changes(seed):
    dirty, truth = messy(seed=seed)
    cleaned = cellmend.clean(dirty).table
    before, after, true = (frame.to_numpy() for frame in (dirty, cleaned, truth))
    assert (after == true)[after != before].all()
    assert (after != before).sum() > 0.5 * (before != true).sum()
    assert cellmend.clean(cleaned).findings["applied"].sum() <= 2
    assert cellmend.clean(truth).findings.is_empty()


def test_a_typo_is_mended_and_its_reason_cites_the_rows():
    table = shipments()
    row = table["city"].index("Birmingham")
    table["city"][row] = "Birmxngham"
    others = table["zip"].count("35233") - 1
    (found,) = findings(table, disable=["clusters"]).values()
    assert (found["kind"], found["suggestion"], found["applied"]) == ("typo", "Birmingham", True)
    assert found["reason"] == f"{others} of the {others} other rows with zip '35233' have city 'Birmingham'"


@pytest.mark.parametrize(
    ("wrong", "kind"), [("", "missing"), ("N/A", "missing"), ("Knoxville", "conflict"), ("shipped", "misplaced")]
)
def test_a_row_says_what_its_cell_should_hold(wrong, kind):
    dirty, truth = messy()
    row = next(at for at in range(600) if dirty.row(at) == truth.row(at) and truth[at, "city"] == "Madison")
    table = dirty.to_dict(as_series=False) | {"status": drawn(["packed", "shipped"], 600)}
    table["city"][row] = wrong
    found = findings(table)[row, "city"]
    assert (found["kind"], found["suggestion"]) == (kind, "Madison")


@pytest.mark.parametrize("seed", range(2))
def test_an_ordinary_value_is_not_overwritten_on_the_word_of_one_key(seed):
    """The shift is what is wrong, but the table would look the same if the crew were."""
    rng = random.Random(seed)
    shifts = [rng.randrange(200) for _ in range(12_000)]
    table = {
        "shift": [f"S{1000 + 37 * shift}" for shift in shifts],
        "crew": [str(shift % 29 + 1) for shift in shifts],
        "depot": [list(CITIES.values())[shift % 6] for shift in shifts],
    }
    swapped = range(0, len(shifts), 100)
    for row in swapped:
        table["shift"][row] = f"S{1000 + 37 * ((shifts[row] + 6) % 198)}"
    found = findings(table, min_probability=0.2, min_confidence=0)
    assert sum((row, "crew") in found or (row, "shift") in found for row in swapped) > 30
    assert not any(each["applied"] for each in found.values())


def test_values_that_traded_columns_are_put_back():
    dirty, truth = messy()
    row = next(at for at in range(600) if dirty.row(at) == truth.row(at))
    table = dirty.to_dict(as_series=False)
    table["city"][row], table["product"][row] = table["product"][row], table["city"][row]
    found = findings(table)
    assert [found[row, name]["suggestion"] for name in ("city", "product")] == [
        truth[row, "city"],
        truth[row, "product"],
    ]


def test_a_rare_value_with_its_own_code_is_left_alone():
    table = shipments()
    for name, value in zip(table, ("44024", "Madisen", "packed", "41.0"), strict=True):
        table[name] += [value] * 2
    assert not changes(table)


def test_a_rare_value_that_its_row_spells_out_is_left_alone():
    dirty, _ = messy()
    states = ["AK" if row % 60 == 0 else "AL" for row in range(600)]
    table = dirty.with_columns(region=pl.Series(states)).with_columns(key=pl.col("region") + "_" + pl.col("sku"))
    assert not {column for _, column in changes(table.to_dict(as_series=False))} & {"key"}


def test_the_commonest_value_for_a_gap_is_never_applied():
    dirty, _ = messy()
    table = dirty.to_dict(as_series=False) | {
        "country": [{0: "?", 1: ""}.get(row % 50, "United States") for row in range(600)]
    }
    assert "country" not in {column for _, column in changes(table)}


def test_heavy_tails_optional_fields_and_close_ids_are_no_errors():
    rng = random.Random(0)
    table = shipments() | {
        "id": [f"INV-{20000 + row}" for row in range(400)],
        "claim": [f"{rng.lognormvariate(6, 2):.2f}" for _ in range(400)],
        "note": [rng.choice(["", "", "", "call first", "fragile"]) for _ in range(400)],
    }
    assert not findings(table)


@pytest.mark.parametrize("seed", range(25))
def test_any_small_table_gets_sound_findings(seed):
    rng = random.Random(seed)
    pool = [
        "",
        " ",
        "0",
        "-1",
        "1e400",
        "٣",
        "²",
        "a\0b",
        "é" * 300,
        "2020-02-30",
        "1,5",
        "x\ny",
        None,
        *CITIES.values(),
    ]
    rows = rng.choice([0, 1, 2, 5, 40, 120])
    frame = pl.DataFrame(
        {
            str(at): pl.Series(rng.choices(rng.sample(pool, rng.randint(1, 9)), k=rows), dtype=pl.String)
            for at in range(rng.randint(1, 6))
        }
    )
    labels = {
        row: {rng.choice(frame.columns): rng.choice(pool) or ""} for row in cellmend.sample(frame, n=rng.choice([1, 8]))
    }
    found = cellmend.clean(frame, labels=labels).findings
    assert found["probability"].is_between(0.5, 1).all()
    assert (found["confidence"].fill_null(0) <= found["probability"]).all()
    assert not found.select("row", "column").is_duplicated().any()


def test_a_table_of_one_column_is_cleaned():
    values = drawn(list(CITIES.values()))
    values[:6] = ["Sacramneto", "Knoxvile", "Albuquerqe", "Birminghm", "Missuola", "Madisonn"]
    assert findings({"x": values})[0, "x"]["suggestion"] == "Sacramento"


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("Cleared", "Uncleared"),
        ("Avocat", "Avocate"),
        ("C", "C#"),
        ("Grade A", "Grade A+"),
        ("mg", "mcg"),
        ("Открыт", "Открыта"),
    ],
)
def test_a_rare_twin_with_no_key_against_it_is_not_overwritten(common, rare):
    assert not changes(shipments() | {"x": [rare, *drawn([common, common, common, "Other"], 399)]})


def test_a_bound_on_a_measurement_is_no_error():
    table = shipments()
    table["weight"][:2] = ["<20", ">60.0"]
    assert not findings(table)


def test_a_long_table_is_screened_by_what_its_sample_found(monkeypatch):
    dirty, _ = messy(3000)
    whole = cellmend.clean(dirty).findings
    monkeypatch.setattr("cellmend.statistics.model.LONG_TABLE", 100)
    monkeypatch.setattr("cellmend.statistics.screen_flags.IDLE_SUSPECTS", 1)
    monkeypatch.setattr("cellmend.engine.model.SLICE_CELLS", 10_000)
    assert cellmend.clean(dirty).findings.height >= 0.95 * whole.height


def test_in_a_long_table_an_odd_value_is_found_in_a_column_whose_sample_is_well_spelt(monkeypatch):
    monkeypatch.setattr("cellmend.statistics.model.LONG_TABLE", 100)
    monkeypatch.setattr("cellmend.profile.table_counts.SAMPLE_ROWS", (300, 300))
    codes = [f"AB-{number}" for number in random.Random(0).sample(range(100_000, 999_999), 1500)]
    codes[700] = codes[700].replace("-", "-#")
    result = cellmend.clean(pl.DataFrame({"code": codes, "kind": ["new", "used"] * 750}))
    assert result.examination.model.predictor.statistics.state.well_spelt == {0}
    assert result.findings["row"].to_list() == [700]


def test_a_column_with_a_likely_slip_in_the_sample_is_not_well_spelt():
    codes = [f"AB-{number}" for number in range(1000, 1300)]
    statistics = cellmend.fit(pl.DataFrame({"code": [*codes, "AB-#1300"]})).predictor.statistics
    profile, (sample, first) = statistics.state.profile, statistics.whole
    assert well_spelt(profile, sample, np.zeros_like(first)) == {0}
    assert well_spelt(profile, sample, np.ones_like(first)) == set()


def test_a_misspelling_that_has_spread_through_its_group_is_found():
    table = shipments()
    rows = [row for row, city in enumerate(table["city"]) if city == "Missoula"][:14]
    for row in rows:
        table["city"][row] = "Misoula"
    assert {cell: each["suggestion"] for cell, each in findings(table).items()} == {
        (row, "city"): "Missoula" for row in rows
    }


def test_blocks_on_threads_give_the_predictions_of_one_block(monkeypatch):
    dirty, _ = messy(1500)
    model, chunk = cellmend.fit(dirty[:700]).predictor, Table.from_frame(dirty[700:])
    whole = model.predict(chunk, False)
    monkeypatch.setattr("cellmend.statistics.examine.BLOCK", 20)
    monkeypatch.setattr("cellmend.statistics.examine.BLOCK_FOR_EACH_COLUMN", 0)
    monkeypatch.setattr("cellmend.profile.threads.LEAST_LENGTH", 0)
    assert whole.height > 60 and model.predict(chunk, False).equals(whole)


def test_findings_do_not_depend_on_the_hashes_of_the_process(tmp_path):
    rng = random.Random(0)
    codes = [f"{rng.choice('ABC')}{rng.randrange(99)}-{rng.randrange(999)}/{rng.randrange(9)}.x" for _ in range(600)]
    codes[:30] = [code.replace("-/."[row % 3], "") for row, code in enumerate(codes[:30])]
    messy()[0].with_columns(code=pl.Series(codes)).write_csv(tmp_path / "table.csv")
    script = "import cellmend; print(cellmend.clean('table.csv', min_probability=0.2).findings.write_csv())"
    printed = {
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(printed) == 1 and b",code," in printed.pop()


def test_columns_that_are_blank_together_are_taken_as_not_applying():
    dirty, _ = messy(3000)
    rng = random.Random(1)
    cancelled = set(rng.sample(range(3000), 60))
    table = dirty.to_dict(as_series=False) | {
        name: ["" if row in cancelled else str(rng.randrange(100, 900)) for row in range(3000)]
        for name in ("left", "arrived")
    }
    assert not [cell for cell in findings(table) if cell[1] in ("left", "arrived") and cell[0] in cancelled]


@pytest.mark.parametrize("typo", ["Marlwsbury", "Marlowsbuty", "Marlowsburry"])
def test_a_lone_slip_that_its_row_confirms_is_mended(typo):
    towns = {"4410": "Marlowsbury", "7283": "Penhollow", "9157": "Quarrendon"}
    codes = drawn(list(towns), 240)
    table = {"code": codes, "town": [towns[code] for code in codes], "status": drawn(["open", "closed"], 240)}
    table["town"][codes.index("4410")] = typo
    assert cellmend.clean(pl.DataFrame(table)).table["town"].to_list() == [towns[code] for code in codes]
