import numpy as np
import polars as pl

from cellmend.noise.weak import weak_repairs
from cellmend.table import Table


def towns():
    rng = np.random.default_rng(0)
    town = rng.integers(0, 20, 400)
    return {
        "zip": [f"{35000 + t}" for t in town],
        "town": [f"town {t}" for t in town],
        "region": ["islands" if t == 0 else "mainland" for t in town],
        "mayor": [f"mayor {t}" for t in town],
        "colour": rng.choice(["red", "green", "blue"], 400).tolist(),
    }


def repairs(columns):
    return weak_repairs(Table.from_frame(pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))))


def test_typos_blanks_and_swaps_are_imputed_from_the_row():
    clean, dirty = towns(), towns()
    dirty["town"][3], dirty["zip"][5], dirty["town"][9] = "txwn", None, clean["town"][0]
    found = repairs(dirty)
    assert {repair[:3] for repair in found} == {
        (3, 1, clean["town"][3]),
        (5, 0, clean["zip"][5]),
        (9, 1, clean["town"][9]),
    }
    assert all(0.9 < repair.probability <= 1 for repair in found)


def test_a_clean_table_with_a_rare_value_gets_no_repairs():
    assert repairs(towns()) == []


def test_null_is_not_repaired_to_empty_text():
    assert repairs({"a": ["x"] * 100, "b": [""] * 99 + [None]}) == []


def test_tables_without_context_get_no_repairs():
    assert repairs({"a": []}) == repairs({"a": ["x"], "b": ["y"]}) == repairs({"a": ["x"] * 50 + ["y"]}) == []


def test_a_group_of_rows_with_values_of_its_own_is_left_alone():
    table = towns()
    table["mayor"] = [f"warden {at}" if at < 8 else mayor for at, mayor in enumerate(table["mayor"])]
    assert len(repairs(table)) == 8
    assert repairs(table | {"status": ["royal"] * 8 + ["plain"] * 392}) == []
