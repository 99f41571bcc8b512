import json

import pytest

from tests.neural.clinics import CLEAN, DIRTY, frame


def test_it_lists_the_likeliest_transformations_for_a_value(cli):
    frame(DIRTY).write_csv("clinics.csv")
    listed = json.loads(cli("policy", "clinics.csv", "LINDEN", "--json", "-n", "3").out)["transformations"]
    assert [each["new"] for each in listed] == ["q"] * 3
    assert f"'{listed[0]['old']}' -> 'q'" in cli("policy", "clinics.csv", "LINDEN").out.splitlines()[0]


def test_a_clean_table_has_no_policy(cli):
    frame(CLEAN).write_csv("clinics.csv")
    assert "No transformation" in cli("policy", "clinics.csv", "LINDEN").out


@pytest.mark.parametrize("command", ["policy", "closest"])
def test_a_list_of_nothing_is_refused(cli, orders_csv, command):
    assert cli(command, orders_csv, "x", "--top", "0").refused("--top")
