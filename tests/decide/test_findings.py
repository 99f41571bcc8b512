import polars as pl
import pytest

from cellmend.decide import Decision, Policy, decide, findings_of, gather_suspects, group_findings, outlook
from cellmend.detect.predictions import Prediction
from cellmend.detect.protocol import Signal
from cellmend.sources import open_table
from cellmend.table import FINDINGS, PREDICTIONS, Label

TOWNS = ["Yrok", "Yrok", "York", "n/a", None, "York"]
SCAN = open_table(pl.DataFrame({"id": range(6), "town": TOWNS}))


def predicted(row, suggestion="York", probability=0.99, confidence=0.95, change="correction"):
    signal = Signal("typo", "it is odd", suggestion, change)
    return row, 1, *Prediction.of(signal, "test", "town", probability, confidence)


def decided(*predictions, labels=(), **terms):
    policy, [chunk] = Policy(**terms), SCAN.chunks()
    suspects = gather_suspects(
        chunk, pl.DataFrame(list(predictions), PREDICTIONS, orient="row"), labels, policy.decisions
    )
    findings = findings_of(decide(suspects, labels, policy, SCAN.source))
    assert findings.schema == FINDINGS
    return findings


def outcomes(*predictions, **terms):
    return decided(*predictions, **terms).select("row", "suggestion", "applied").rows()


def test_a_sure_repair_is_applied_a_doubtful_one_suggested_and_a_weak_suspect_left():
    predictions = (
        predicted(0),
        predicted(1, confidence=0.6),
        predicted(2, "Cork", 0.3, 0.2),
        predicted(3, None, confidence=None),
    )
    assert outcomes(*predictions) == [(0, "York", True), (1, "York", False), (3, None, False)]
    assert outcomes(*predictions, min_confidence=0.5, min_probability=0.2)[1:3] == [
        (1, "York", True),
        (2, "Cork", False),
    ]


def test_a_replacement_is_never_applied_and_the_reason_says_so():
    [finding] = decided(predicted(4, change="replacement"), min_confidence=0).to_dicts()
    assert (finding["value"], finding["applied"]) == (None, False) and finding["reason"].endswith("could be true")


def test_a_label_is_final():
    labels = Label(0, 1, "Yrok", "Yrok"), Label(1, 1, "Yrok", "Cork"), Label(5, 1, "York", "")
    terms = {"labels": labels, "decisions": (Decision("town", "Yrok", "Hull"),)}
    assert outcomes(predicted(0), predicted(1), **terms) == [(1, "Cork", True), (5, "", True)]


def test_a_decision_by_value_overrules_the_model_and_reaches_cells_that_it_passed():
    decisions = Decision("town", "Yrok"), Decision("town", "York", "Jorvik")
    assert outcomes(predicted(0), decisions=decisions) == [(2, "Jorvik", True), (5, "Jorvik", True)]


def test_a_decision_about_flagged_cells_leaves_the_same_value_elsewhere():
    decision = Decision("town", "York", "Cork", everywhere=False, suggested="Cork")
    assert outcomes(predicted(2, "Cork", 0.6, 0.6), predicted(5, "Cork", 0.3, 0.3), decisions=(decision,)) == [
        (2, "Cork", True)
    ]


def test_skipped_columns_and_marks_for_missing_are_left_alone():
    assert outcomes(predicted(0), skip=frozenset({1})) == []
    assert outcomes(predicted(3, ""), missing=frozenset({"n/a"})) == []


def test_groups_and_the_outlook_add_up_the_findings():
    findings = decided(predicted(0, probability=1), predicted(1, probability=1), predicted(3, "", 0.8, 0.5))
    assert group_findings(findings).select("value", "cells", "applied").rows() == [("Yrok", 2, 2), ("n/a", 1, 0)]
    totals = outlook(findings)
    assert (totals.changed, totals.suspected) == (2, 1)
    assert (totals.expected_wrong, totals.expected_remaining) == pytest.approx((0.1, 0.1 + 0.8))
