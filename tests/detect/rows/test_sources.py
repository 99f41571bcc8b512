import random

import pytest

from tests.tables import findings
from training.mess import sources


def arrivals(source="source", blanks=False):
    """Two good sources, and four that copy one rumour. The table, and the truths of its wrong cells."""
    rng, rows, wrong = random.Random(0), [], {}
    for ship in range(60):
        due, rumour = (f"{rng.randrange(24):02}:{rng.randrange(60):02}" for _ in range(2))
        for name in ("harbour", "pilot", "feed a", "feed b", "feed c", "feed d"):
            said = due if "feed" not in name or ship % 3 == 0 else "" if blanks and ship % 6 == 1 else rumour
            wrong |= {(len(rows), "due"): due} if said != due else {}
            rows.append((f"ship {ship}", name, said))
    return dict(zip(("ship", source, "due"), map(list, zip(*rows, strict=True)), strict=True)), wrong


def suggestions(table, labels=None, **options):
    return {cell: each["suggestion"] for cell, each in findings(table, labels, **options).items()}


def test_labels_teach_that_two_good_sources_beat_four_that_copy_each_other():
    table, wrong = arrivals("site")
    labels = {row: {"due": wrong.get((row, "due"), table["due"][row])} for row in range(3, 60, 6)}
    assert suggestions(table, labels) == wrong
    assert "most reliable" in findings(table, labels)[max(wrong)]["reason"]


def test_with_no_labels_complete_sources_beat_copies_with_gaps_and_nothing_is_overwritten():
    table, wrong = arrivals(blanks=True)
    assert suggestions(table) == wrong != suggestions(table, disable=["sources"])
    assert not any(each["applied"] for each in findings(table).values())


@pytest.mark.parametrize("generator", [sources.shop_prices, sources.panel])
def test_a_table_that_only_has_the_layout_of_reports_is_left_alone(generator):
    for seed in range(8):
        messy = generator(random.Random(seed))
        labels = {row: {name: cells[row] for name, cells in messy.clean.items()} for row in messy.checked}
        assert not findings(messy.dirty, labels, disable=["statistics"])
