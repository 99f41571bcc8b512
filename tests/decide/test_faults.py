import json
import random
from datetime import date, timedelta

import polars as pl
import pytest

import cellmend

TOWNS = ["Lyon", "Leeds", "Porto", "Graz", "Ghent", "Turin"]


def sales(rows, first=0, seed=0, towns=TOWNS):
    rng = random.Random(seed)
    lines = [
        {
            "sale": str(1 + at),
            "day": str(date(2025, 1, 1) + timedelta(at // 3)),
            "buyer": "".join(rng.choices("aeioulmnrst", k=7)).title(),
            "town": rng.choice(towns),
            "channel": rng.choice(["web", "shop", "phone"]),
            "discount": rng.choice(["", f"{rng.randrange(1, 60) / 100}", f"{rng.randrange(1, 60) / 100}"]),
            "amount": f"{rng.lognormvariate(4, 1):.2f}",
            "so_far": str(int(1.01**at * 50)),
        }
        for at in range(first, first + rows)
    ]
    return pl.DataFrame(lines)


@pytest.fixture(scope="module")
def model():
    return cellmend.fit(sales(400), disable=["statistics"])


def faults(table, model="fast"):
    return [fault[:2] for fault in cellmend.clean(table, model=model, disable=["statistics"]).faults]


def traded(one, other):
    return lambda table: table.with_columns(pl.col(one).alias(other), pl.col(other).alias(one))


def times(column, factor):
    return lambda table: table.with_columns((pl.col(column).cast(float, strict=False) * factor).round(6).cast(str))


BREAKS = [
    (lambda table: table.drop("town"), [("missing-column", "town")]),
    (lambda table: table.clear(), [("no-rows", None)]),
    (lambda table: table.with_columns(discount=pl.lit("")), [("blank-column", "discount")]),
    (lambda table: table.with_columns(town=pl.lit("NULL")), [("blank-column", "town")]),
    (lambda table: pl.concat([table, table]), [("duplicate-rows", None)]),
    (lambda table: pl.concat([table] * 3).sort("amount"), [("duplicate-rows", None)]),
    (lambda table: pl.concat([table, table[:50]]), [("duplicate-rows", None)]),
    (lambda table: table.with_columns(amount="buyer"), [("wrong-type", "amount")]),
    (times("discount", 100), [("rescaled", "discount")]),
    (times("amount", 0.001), [("rescaled", "amount")]),
    (traded("town", "channel"), [("moved-column", "town"), ("moved-column", "channel")]),
    (traded("buyer", "town"), [("moved-column", "buyer"), ("moved-column", "town")]),
    (traded("day", "amount"), [("moved-column", "day"), ("moved-column", "amount")]),
]


@pytest.mark.parametrize(("spoil", "expected"), BREAKS)
def test_a_broken_file_has_its_fault_and_no_other(model, spoil, expected):
    assert faults(spoil(sales(80, 400, seed=1)), model) == expected


@pytest.mark.parametrize("rows", [1, 2, 5, 30, 1500])
def test_a_sound_later_file_of_any_size_has_no_fault(model, rows):
    for seed in range(1 if rows > 100 else 8):
        later = sales(rows, 400 + 100 * seed, seed, ["Oslo", "Bergen", "Lyon"] if seed % 2 else TOWNS)
        assert faults(later.select(reversed(later.columns)), model) == []


def test_rows_that_coincide_by_chance_are_no_double_load():
    for seed in range(20):
        assert faults(sales(10 + seed, seed=seed).select("channel", pl.col("town") > "L")) == []


def test_a_file_appended_to_itself_fails_with_no_model_unless_that_is_allowed(cli, tmp_path):
    (tmp_path / "twice.csv").write_text(sales(6).write_csv() * 2)
    outcome = cli("check", "twice.csv", "--max-errors", "100%")
    assert outcome.status == 1 and "all of its rows 2 times over" in outcome.out
    assert cli("check", "twice.csv", "--max-errors", "100%", "--allow", "duplicate-rows").status == 0
    assert cli("check", "twice.csv", "--allow", "duplicates").refused("did you mean 'duplicate-rows'")


@pytest.mark.parametrize("lines", ["1,x,y,z,w\n", "1;x;y\n", "1,x,y\n2,x,y\n3,x,y,z\n"])
def test_a_file_whose_rows_cannot_be_read_fails(cli, tmp_path, lines):
    (tmp_path / "uneven.csv").write_text("a,b,c\n" + lines * 30)
    facts = json.loads(cli("check", "uneven.csv", "--json").out)
    assert not facts["passed"] and [fault["kind"] for fault in facts["faults"]] == ["unreadable-rows"]


def test_mess_that_the_fitted_table_has_too_is_not_counted(cli, tmp_path):
    padded = pl.col("town") + "  "
    sales(400).with_columns(padded).write_csv(tmp_path / "fitted.csv")
    cli("fit", "fitted.csv", "-o", "model", "--disable", "statistics")
    for columns, status in (([padded], 0), ([padded, " " + pl.col("channel")], 1)):
        sales(80, 400).with_columns(**dict(zip(["town", "channel"], columns, strict=False))).write_csv("next.csv")
        outcome = cli("check", "next.csv", "--model", "model", "--max-errors", "2%", "--json")
        assert (outcome.status, json.loads(outcome.out)["usual"]) == (status, 80)


def test_a_fault_can_be_waived_for_one_column(cli, model, tmp_path):
    model.save(tmp_path / "model")
    sales(80, 400).drop("town", "buyer").write_csv(tmp_path / "next.csv")
    arguments = ["check", "next.csv", "--model", "model", "--max-errors", "5%", "--allow", "missing-column:town"]
    assert cli(*arguments).status == 1
    assert cli(*arguments, "--allow", "missing-column:buyer").status == 0
