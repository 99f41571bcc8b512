import polars as pl
import pytest

from cellmend.decide import Decision, Policy, decide, gather_suspects, group_findings, outlook
from cellmend.sources import open_table
from cellmend.table import FINDINGS, VERDICTS, Label

TOWNS = ["Yrok", "Yrok", "York", "n/a", None, "York"]
SCAN = open_table(pl.DataFrame({"id": range(6), "town": TOWNS}))


def verdict(row, suggestion="York", probability=0.99, confidence=0.95, guess=False):
    return row, 1, probability, "typo", "it is odd", suggestion, confidence, guess


def decided(*verdicts, labels=(), **terms):
    policy, [chunk] = Policy(**terms), SCAN.chunks()
    suspects = gather_suspects(chunk, pl.DataFrame(list(verdicts), VERDICTS, orient="row"), labels, policy.decisions)
    findings = decide(suspects, labels, policy, SCAN.source)
    assert findings.schema == FINDINGS
    return findings


def outcomes(*verdicts, **terms):
    return decided(*verdicts, **terms).select("row", "suggestion", "applied").rows()


def test_a_sure_repair_is_applied_a_doubtful_one_suggested_and_a_weak_suspect_left():
    verdicts = verdict(0), verdict(1, confidence=0.6), verdict(2, "Cork", 0.3, 0.2), verdict(3, None, confidence=None)
    assert outcomes(*verdicts) == [(0, "York", True), (1, "York", False), (3, None, False)]
    assert outcomes(*verdicts, min_confidence=0.5, min_probability=0.2)[1:3] == [(1, "York", True), (2, "Cork", False)]


def test_a_guess_is_never_applied_and_the_reason_says_so():
    [finding] = decided(verdict(4, guess=True), min_confidence=0).to_dicts()
    assert (finding["value"], finding["applied"]) == (None, False) and finding["reason"].endswith("is a guess")


def test_a_label_is_final():
    labels = Label(0, 1, "Yrok", "Yrok"), Label(1, 1, "Yrok", "Cork"), Label(5, 1, "York", "")
    terms = {"labels": labels, "decisions": (Decision("town", "Yrok", "Hull"),)}
    assert outcomes(verdict(0), verdict(1), **terms) == [(1, "Cork", True), (5, "", True)]


def test_a_decision_by_value_overrules_the_model_and_reaches_cells_that_it_passed():
    decisions = Decision("town", "Yrok"), Decision("town", "York", "Jorvik")
    assert outcomes(verdict(0), decisions=decisions) == [(2, "Jorvik", True), (5, "Jorvik", True)]


def test_a_decision_about_flagged_cells_leaves_the_same_value_elsewhere():
    decision = Decision("town", "York", "Cork", everywhere=False, suggested="Cork")
    assert outcomes(verdict(2, "Cork", 0.6, 0.6), verdict(5, "Cork", 0.3, 0.3), decisions=(decision,)) == [
        (2, "Cork", True)
    ]


def test_skipped_columns_and_marks_for_missing_are_left_alone():
    assert outcomes(verdict(0), skip=frozenset({1})) == []
    assert outcomes(verdict(3, ""), missing=frozenset({"n/a"})) == []


def test_groups_and_the_outlook_add_up_the_findings():
    findings = decided(verdict(0, probability=1), verdict(1, probability=1), verdict(3, "", 0.8, 0.5))
    assert group_findings(findings).select("value", "cells", "applied").rows() == [("Yrok", 2, 2), ("n/a", 1, 0)]
    totals = outlook(findings, missed=0.5)
    assert (totals.changed, totals.suspected) == (2, 1)
    assert (totals.expected_wrong, totals.expected_remaining) == pytest.approx((0.1, 0.1 + 0.8 + 2.8))
