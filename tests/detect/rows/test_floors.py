import random

import pytest

from tests.tables import findings
from training.mess import rows, sources

DETECTORS = ("arithmetic", "date_parts", "ranges", "repeats", "sources")


def outcomes(generator, disable=()):
    """Over some tables: the wrong cells, those listed, those rightly suggested, false alarms, and cells harmed."""
    wrong = listed = right = alarms = harmed = 0
    for seed in range(12):
        messy = generator(random.Random(seed))
        dirty, clean = messy.dirty, messy.clean
        wrong += sum(old != new for name in dirty for old, new in zip(dirty[name], clean[name], strict=True))
        for (row, name), each in findings(dirty, disable=["statistics", *disable]).items():
            if each["detector"] in DETECTORS:
                listed += dirty[name][row] != clean[name][row]
                alarms += dirty[name][row] == clean[name][row]
                right += each["suggestion"] == clean[name][row]
                harmed += each["applied"] and each["suggestion"] != clean[name][row]
    return wrong, listed, right, alarms, harmed


@pytest.mark.parametrize(
    ("detector", "generator", "least_listed", "least_right"),
    [
        ("arithmetic", rows.orders, 0.4, 0.4),
        ("arithmetic", rows.head_counts, 0.4, 0.4),
        ("date_parts", rows.visits, 0.5, 0.3),
        ("ranges", rows.lab_results, 0.7, 0.7),
        ("repeats", rows.invoices, 0.3, 0),
        ("sources", sources.reports, 0.3, 0.25),
    ],
)
def test_a_row_detector_finds_errors_of_its_kind_and_harms_nothing(detector, generator, least_listed, least_right):
    wrong, listed, right, alarms, harmed = outcomes(generator)
    assert listed >= least_listed * wrong > 0 and right >= least_right * wrong
    assert alarms <= listed / 3 and not harmed
    assert not outcomes(generator, [detector])[1]
