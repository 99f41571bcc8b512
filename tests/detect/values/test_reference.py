import polars as pl
import pytest

import cellmend
from cellmend.cli import main
from cellmend.errors import InputError
from tests.detect.values.mended import mended, outcome, suggested
from training.mess import lists

TEAMS = ["Customer Service", "Human Resources", "Logistics", "Research and Development", "Nitrate Plant"]
TYPED = (
    ["customer service"] * 30 + ["Logisitcs"] * 20 + ["Research & Development", "Logistics", "Nitrite Plant", "Pier"]
)
MAPPED = {
    "customer service": "Customer Service",
    "Logisitcs": "Logistics",
    "Research & Development": "Research and Development",
}


def test_values_are_mapped_onto_the_list_however_many_break_it():
    assert mended(TYPED, references={"x": TEAMS}) == MAPPED


def test_a_real_word_is_asked_about_and_a_stranger_listed():
    assert suggested(TYPED, references={"x": TEAMS}) == MAPPED | {"Nitrite Plant": "Nitrate Plant", "Pier": None}


def test_a_value_that_fits_two_entries_is_not_mapped():
    assert suggested(["mw", "kw", "MW"], references={"x": ["MW", "mW", "kW"]}) == {"mw": None, "kw": "kW"}


@pytest.mark.parametrize(("name", "head"), [("a.txt", ""), ("a.csv", ""), ("a.csv", "X\n")])
def test_a_list_is_read_from_a_file(tmp_path, name, head):
    (tmp_path / name).write_text(head + "\n".join(TEAMS), encoding="utf-8")
    assert mended(TYPED, references={"x": tmp_path / name}) == MAPPED


def test_a_rule_with_a_file_is_such_a_list_and_is_not_doubted(tmp_path):
    (tmp_path / "teams.txt").write_text("\n".join(TEAMS), encoding="utf-8")
    (tmp_path / "rules.txt").write_text('x in file "teams.txt"', encoding="utf-8")
    result = cellmend.clean(pl.DataFrame({"x": TYPED + ["Pier"] * 40}), rules=tmp_path / "rules.txt")
    assert dict(result.findings.filter("applied").select("value", "suggestion").iter_rows()) == MAPPED
    assert result.findings.filter(value="Pier").height == 41
    assert not any("doubtful" in note for note in result.notes)


@pytest.mark.parametrize(("references", "message"), [({"y": TEAMS}, "no column 'y'"), ({"x": []}, "is empty")])
def test_a_bad_list_is_refused(references, message):
    with pytest.raises(InputError, match=message):
        mended(TYPED, references=references)


def test_a_model_from_the_command_line_keeps_its_lists(tmp_path):
    table, teams, model = tmp_path / "staff.csv", tmp_path / "teams.txt", tmp_path / "staff.cellmend"
    pl.DataFrame({"x": TYPED, "n": range(len(TYPED))}).write_csv(table)
    teams.write_text("\n".join(TEAMS), encoding="utf-8")
    assert not main(["fit", str(table), "-o", str(model), "--reference", f"x={teams}", "-q"])
    teams.unlink()
    assert mended(["HUMAN RESOURCES"], model=model) == {"HUMAN RESOURCES": "Human Resources"}


def test_most_generated_values_are_mapped_and_only_by_this_detector():
    with_it, without = outcome(lists.listed), outcome(lists.listed, disable=["reference"])
    assert with_it.suggested > 0.7 > without.suggested
    assert with_it.harmed == 0
