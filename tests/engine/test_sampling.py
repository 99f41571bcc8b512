import polars as pl

import cellmend
from tests.tables import shipments


def spoiled():
    table = shipments()
    for row in range(0, 400, 40):
        table["weight"][row] += " kg"
        table["status"][row + 1] = ""
        table["city"][row + 2] = table["city"][row + 2][:-2] + "q"
    return pl.DataFrame(table)


def test_a_few_rows_cover_every_kind_of_error():
    assert {row % 40 for row in cellmend.sample(spoiled(), n=6)} >= {0, 1, 2}


def test_checked_rows_are_not_asked_again():
    frame = spoiled()
    first = cellmend.sample(frame, n=10)
    assert first == cellmend.sample(frame, n=10)
    later = cellmend.sample(frame, n=400, labels={row: frame.row(row, named=True) for row in first})
    assert sorted(first + later) == list(range(400))
