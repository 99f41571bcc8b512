import random
from datetime import date

import polars as pl
import pytest

import cellmend
from cellmend import Decision, Fix, InputError, RowCheck, Signal, ValueCheck, by_row
from examples.make_orders import orders, spoil


def month(seed):
    rng = random.Random(seed)
    rows = orders(500, 1000 * seed, date(2026, 1 + seed, 1), rng)
    spoil(rows, rng)
    for row in rows[::40]:
        row["state"] = ""
    return pl.DataFrame(rows)


MARCH, APRIL = month(2), month(3)
FILL = "state:fill"


@pytest.fixture(scope="module")
def result():
    return cellmend.clean(MARCH)


def changed(one, other):
    return {(r, name) for name in one.columns for r in one[name].ne_missing(other[name]).arg_true()}


def test_the_fixes_account_for_every_suggestion_and_the_open_ones_come_first(result):
    fixes, findings = result.fixes, result.findings
    assert (findings["fix"].is_null() == findings["suggestion"].is_null()).all()
    assert findings["detector"].null_count() == 0
    assert dict(fixes.select("id", "cells").rows()) == dict(findings.drop_nulls("fix")["fix"].value_counts().rows())
    assert fixes["status"].unique(maintain_order=True).to_list() == ["open", "applied"]
    assert set(findings.filter("applied")["fix"]) == set(fixes.filter(status="applied")["id"])
    fill = fixes.row(by_predicate=pl.col("id") == FILL, named=True)
    assert fill["description"].startswith(f"Fill {fill['cells']} blanks in state from ")
    assert fill["status"] == "open" and {each["before"] for each in fill["examples"]} == {""}


def test_an_answer_changes_the_cells_of_its_fix_and_no_others(result):
    for fix, status in result.fixes.select("id", "status").rows():
        answered = result.answer(accept=fix) if status == "open" else result.answer(reject=fix)
        assert changed(result.table, answered.table) == set(result.findings.filter(fix=fix)["row", "column"].rows())
        assert set(answered.fixes["id"]) == set(result.fixes["id"])
        assert answered.fixes.filter(id=fix)["status"].item() == ("accepted" if status == "open" else "rejected")


def test_a_rejected_fix_is_not_listed_and_outranks_accepting_all():
    result = cellmend.clean(MARCH, accept="all", reject=[FILL])
    assert FILL not in result.findings["fix"] and "open" not in result.fixes["status"]
    assert result.table[0, "state"] == ""


def test_no_threshold_applies_a_replacement(result):
    assert result.at(0).table[0, "state"] == "" != result.answer(accept="sure").table[0, "state"]


def test_an_unknown_or_contradictory_answer_is_refused():
    with pytest.raises(InputError, match="there is no fix 'state:fil'; did you mean 'state:fill'"):
        cellmend.clean(MARCH, accept=["state:fil"])
    with pytest.raises(InputError, match="both accepted and rejected"):
        cellmend.clean(MARCH, accept=[FILL], reject=[FILL])


@pytest.mark.parametrize("kept_in", ["decisions.csv", "decisions.xlsx", "result.cellmend", "fit.cellmend"])
def test_answers_hold_for_the_next_month(result, kept_in, tmp_path):
    answers, path = {"accept": [FILL], "reject": ["city:typos"]}, tmp_path / kept_in
    if kept_in.startswith("decisions"):
        result.answer(**answers).write_groups(path)
    else:
        (cellmend.fit(MARCH, **answers) if kept_in.startswith("fit") else result.answer(**answers).model).save(path)
    later = cellmend.clean(APRIL, **{"decisions" if kept_in.startswith("decisions") else "model": path})
    assert later.table[0, "state"] and later.fixes.filter(id="city:typos")["status"].item() == "rejected"


def test_a_mapping_also_covers_the_values_that_repairs_produce(result):
    produced = result.findings.filter("applied", column="city")["suggestion"][0]
    table = cellmend.clean(MARCH, decisions=[Decision("city", produced, "Elsewhere")]).table
    assert (table["city"] == "Elsewhere").sum() == (result.table["city"] == produced).sum()


def test_a_second_run_changes_nothing(result):
    assert cellmend.clean(result.table).outlook.changed == 0


class Swapped:
    name = "swapped"

    def fit(self, table):
        def signals(chunk):
            pairs = enumerate(zip(chunk.columns[0].texts(), chunk.columns[1].texts(), strict=True))
            fix, found = Fix("swap", "Swap", "row", "back", whole_row=True), {r: p for r, p in pairs if p[0] > p[1]}
            for column in (0, 1):
                said = {r: Signal("misplaced", "it ends first", pair[1 - column], fix=fix) for r, pair in found.items()}
                yield by_row(column, said)

        yield RowCheck(signals)


@pytest.mark.parametrize(
    ("options", "first_row"),
    [({}, ("a", "b")), ({"skip": ["end"]}, ("b", "a")), ({"labels": {0: {"end": "a"}}}, ("b", "a"))],
)
def test_cells_that_move_together_change_together_or_not_at_all(options, first_row):
    table = pl.DataFrame({"start": ["b", "a", "d"], "end": ["a", "c", "c"]})
    result = cellmend.clean(table, detectors=[Swapped()], accept="swap", **options)
    assert result.table.row(0) == first_row
    assert options or result.fixes["description"].to_list() == ["Swap 2 rows back"]


class Prefixed:
    name = "prefixed"

    def fit(self, table):
        def signals(texts):
            return {text: Signal("format", "it has a prefix", text[2:], "respelling") for text in texts if ":" in text}

        yield ValueCheck(table.column("item").position, signals)


ITEMS = pl.DataFrame({"item": [f"{'x:' * (row % 2)}item{row}" for row in range(60)]})
ALONE = {"detectors": [Prefixed()], "disable": ["statistics"]}


def test_a_users_detector_is_listed_at_first_and_labels_calibrate_it():
    def outcome(labels):
        found = cellmend.clean(ITEMS, labels, **ALONE).findings.filter(detector="prefixed")
        return found.height, found["applied"].sum()

    assert outcome(None) == (30, 0)
    assert outcome({row: {"item": f"item{row}"} for row in range(1, 16, 2)}) == (22, 22)
    assert outcome({row: {"item": f"x:item{row}"} for row in (1, 3)}) == (0, 0)


def test_a_saved_model_asks_for_the_users_detector_again(tmp_path):
    cellmend.fit(ITEMS, **ALONE).save(path := tmp_path / "items.cellmend")
    assert any("'prefixed'" in note for note in cellmend.clean(ITEMS, model=path).notes)
    again = cellmend.clean(ITEMS, model=path, detectors=[Prefixed()])
    assert not again.notes and again.findings["detector"].to_list() == ["prefixed"] * 30


def test_an_unknown_detector_is_refused():
    with pytest.raises(InputError, match="there is no detector 'statistic'; did you mean 'statistics'"):
        cellmend.clean(ITEMS, disable=["statistic"])
