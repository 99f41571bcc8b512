from dataclasses import dataclass

import polars as pl
import pytest

from cellmend import rules
from cellmend.detect.predictions import Prediction
from cellmend.detect.protocol import Signal
from cellmend.detect.rules import with_rules
from cellmend.table import PREDICTIONS, Label
from tests.rules.test_conflicts import table_of
from tests.rules.test_survey import in_chunks

NAMES = ["zip", "city", "state", "age", "status"]
ZIP, CITY, STATE, AGE, STATUS = range(5)


@dataclass
class Suspicious:
    """A model that suspects the given cells, so that each test decides what rules have to add to."""

    suspects: tuple = ()

    def predict(self, chunk, counted):
        lines = [
            (r, c, *Prediction.of(Signal(kind, "looks odd", to), "test", NAMES[c], p, p * bool(to)))
            for r, c, p, kind, to in self.suspects
        ]
        return pl.DataFrame(lines, PREDICTIONS, orient="row").filter(pl.col("row").is_in(chunk.rows.tolist()))


def people(*changes):
    rows = [
        [f"z{i % 10}", f"city{i % 10}", f"s{i % 10}", str(20 + i % 50), ["open", "closed"][i % 2]] for i in range(300)
    ]
    for row, column, value in changes:
        rows[row][column] = value
    return table_of(rows, NAMES)


def judge(texts, table, *suspects, labels=()):
    ruled = with_rules(Suspicious(suspects), rules.parse(texts, NAMES), lambda: [table], labels)
    predictions = ruled.predict(table)
    assert predictions.schema == PREDICTIONS
    return ruled, {(v["row"], v["column"]): v for v in predictions.to_dicts() if v["probability"] > 0.5}


def test_rules_that_hold_say_nothing():
    ruled, found = judge(["zip -> city", "age >= 0"], people())
    assert (found, ruled.notes, ruled.violations) == ({}, (), 0)


def test_a_rule_alone_finds_a_cell_and_suggests_but_is_not_sure_enough_to_overwrite():
    ruled, found = judge(["zip -> city", "age >= 0"], people((3, CITY, "city7"), (8, AGE, "-4")))
    assert set(found) == {(3, CITY), (8, AGE)} and ruled.violations == 2
    city = found[3, CITY]
    assert (city["kind"], city["suggestion"]) == ("rule", "city3") and city["change"] == "replacement"
    assert city["reason"] == "breaks the rule zip -> city: 29 of the 30 rows with zip 'z3' have city 'city3'"


def test_a_rule_confirms_a_repair_that_the_model_favours():
    _, found = judge(["zip -> city"], people((3, CITY, "city7")), (3, CITY, 0.8, "conflict", "city3"))
    assert found[3, CITY]["confidence"] > 0.9 and found[3, CITY]["change"] == "correction"


def test_a_key_that_breaks_two_rules_is_blamed_instead_of_both_right_sides():
    assert set(judge(["zip -> city, state"], people((3, ZIP, "z7")))[1]) == {(3, ZIP)}


def test_the_cell_that_the_model_suspects_takes_the_blame():
    assert set(judge(["zip -> city"], people((3, ZIP, "z7")), (3, ZIP, 0.6, "conflict", None))[1]) == {(3, ZIP)}


def test_a_false_rule_is_doubtful_changes_nothing_and_still_counts():
    table, suspect = people(*((row, CITY, "annex") for row in range(20))), (3, CITY, 0.8, "conflict", "city3")
    ruled, found = judge(["zip -> city"], table, suspect)
    assert found == judge([], table, suspect)[1]
    assert ruled.violations == 20 and "doubtful" in ruled.notes[0]


def test_a_rule_that_fails_for_one_kind_of_row_is_doubtful_even_if_the_model_is_fooled():
    table = people(*(change for row in range(10) for change in [(row, CITY, "annex"), (row, STATUS, "remote")]))
    ruled, found = judge(["zip -> city"], table, *((row, CITY, 0.8, "conflict", f"city{row}") for row in range(10)))
    assert "most rows with status 'remote'" in ruled.notes[0]
    assert {verdict["confidence"] for verdict in found.values()} == {0.8}


def test_a_true_rule_on_a_dirty_table_is_believed():
    table = people(*((row, CITY, f"cxty{row}") for row in range(40)))
    ruled, found = judge(["zip -> city"], table, *((row, CITY, 0.9, "typo", None) for row in range(38)))
    assert ruled.assessments[0].doubt is None and len(found) == 40


def test_a_cell_labelled_correct_counts_against_the_rule_it_breaks():
    table = people((8, AGE, "-1"), (9, AGE, "-1"))
    ruled, found = judge(["age >= 0"], table, labels=(Label(8, AGE, "-1", "-1"),))
    assert not found and "you marked 1" in ruled.notes[0]
    assert (9, AGE) in judge(["age >= 0"], table, labels=(Label(8, AGE, "-1", "31"),))[1]


@pytest.mark.parametrize(
    ("value", "suggestion", "applied"), [("Open ", "open", True), ("clsoed", "closed", False), ("void", None, False)]
)
def test_a_list_suggests_its_nearest_value(value, suggestion, applied):
    found = judge(["status in (open, closed)"], people((4, STATUS, value)))[1][4, STATUS]
    assert (found["suggestion"], found["confidence"] >= 0.9 and found["change"] != "replacement") == (
        suggestion,
        applied,
    )


def test_a_listed_value_is_no_typo():
    table, suspect = people((4, STATUS, "opened")), (4, STATUS, 0.99, "typo", "open")
    assert not judge(["status in (open, opened, closed)"], table, suspect)[1]


def test_a_suggestion_that_would_break_a_rule_is_withdrawn():
    found = judge(["age <= 120"], people((4, AGE, "24")), (4, AGE, 0.99, "outlier", "240"))[1]
    assert found[4, AGE]["suggestion"] is None


def test_chunks_give_the_same_predictions_and_notes_as_the_whole_table():
    table = people((3, CITY, "city7"), (250, ZIP, "z1"), (8, AGE, "-4"), (100, STATUS, "opne"))
    parsed = rules.parse(["zip -> city, state", "age >= 0", "status in (open, closed)", "age unique"], NAMES)
    model, chunks = Suspicious(((3, CITY, 0.7, "conflict", "city3"),)), in_chunks(table, 70)
    whole, streamed = with_rules(model, parsed, lambda: [table]), with_rules(model, parsed, chunks)
    assert pl.concat(map(streamed.predict, chunks())).equals(whole.predict(table))
    assert streamed.notes == whole.notes and len(whole.notes) == 5
