import pytest

import cellmend
from cellmend import Decision
from cellmend.errors import InputError
from cellmend.store.decisions import read_decisions, write_decisions
from tests.orders import HEADER, REPAIRS, orders, read_csv, repairs, save, write_csv


def test_groups_decided_on_one_file_carry_over_to_the_next(tmp_path, orders_csv):
    cellmend.clean(orders_csv).write_groups(path := tmp_path / "groups.csv")
    header, *lines = read_csv(path)
    by_value = {line[1]: line for line in lines}
    by_value["Milbrook Yard"][3], by_value["Copperhill Docc"][2] = "keep", "Copperhill Quay"
    write_csv(path, [header, *lines])
    result = cellmend.clean(save(tmp_path / "june.csv", HEADER, orders(seed=1)[::-1]), decisions=path, only="depot")
    assert result.findings.select("row", "suggestion").rows() == [(48, "Copperhill Quay"), (192, "Thornfield Wharf")]


def test_a_group_whose_value_is_right_in_other_rows_does_not_replace_it_there(tmp_path, orders_csv):
    cellmend.clean(orders_csv, {0: {"depot": "Hull"}}).write_groups(tmp_path / "groups.csv")
    assert repairs(cellmend.clean(orders_csv, decisions=tmp_path / "groups.csv")) == REPAIRS


def test_a_plain_mapping_table_is_read(tmp_path):
    lines = [
        ["Column", "Value", "Replace with"],
        ["town", "NYC", "New York"],
        ["town", "-", "<blank>"],
        ["town", "Yrok", ""],
    ]
    expected = Decision("town", "NYC", "New York"), Decision("town", "-", ""), Decision("town", "Yrok")
    assert read_decisions(write_csv(tmp_path / "map.csv", lines))[0] == expected


@pytest.mark.parametrize("name", ["decisions.csv", "decisions.xlsx"])
def test_decisions_are_read_back_as_they_were_written(tmp_path, name):
    decisions = (
        Decision("=a", "007", "7"),
        Decision("", "", ""),
        Decision("b", "x", "y", False, "z"),
        Decision("b", "x", None, False, "w"),
    )
    write_decisions(tmp_path / name, decisions)
    assert read_decisions(tmp_path / name)[0] == decisions


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (["a", "x", "y", "maybe"], "replace or keep"),
        (["a", "x", "", "replace"], "nothing to"),
        (["a", "k", "y", "replace"], "earlier line"),
    ],
)
def test_an_unclear_decision_is_refused_by_its_line(tmp_path, line, words):
    path = write_csv(
        tmp_path / "map.csv", [["column", "value", "replace with", "decision"], ["a", "k", "", "keep"], line]
    )
    with pytest.raises(InputError, match=f"line 3: .*{words}"):
        read_decisions(path)


def test_a_space_after_each_comma_is_no_part_of_a_value(tmp_path):
    (tmp_path / "map.csv").write_text("column, value, replace with\ncity, NYC, New York\ncity, Yrok, \n")
    decided = [(d.value, d.replacement) for d in read_decisions(tmp_path / "map.csv")[0]]
    assert decided == [("NYC", "New York"), ("Yrok", None)]
