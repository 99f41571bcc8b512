import random

from tests.tables import findings


def test_labels_teach_that_two_good_sources_beat_four_that_copy_each_other():
    rng, rows, truths = random.Random(0), [], []
    for ship in range(60):
        due, rumour = (f"{rng.randrange(24):02}:{rng.randrange(60):02}" for _ in range(2))
        for source in ("harbour", "pilot", "feed a", "feed b", "feed c", "feed d"):
            rows.append((f"ship {ship}", source, rumour if "feed" in source and ship % 3 else due))
            truths.append(due)
    table = dict(zip(("ship", "source", "due"), map(list, zip(*rows, strict=True)), strict=True))
    found = findings(table, {row: {"due": truths[row]} for row in range(3, 60, 6)})
    wrong = {(row, "due"): truth for row, truth in enumerate(truths) if truth != table["due"][row]}
    assert {cell: each["suggestion"] for cell, each in found.items()} == wrong
    assert "most reliable" in found[max(wrong)]["reason"]
