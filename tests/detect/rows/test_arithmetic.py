import random

import pytest

from tests.tables import changes, findings


@pytest.fixture
def sales():
    rng = random.Random(0)
    prices, quantities = [rng.randrange(100, 9000) / 100 for _ in range(300)], [rng.randint(1, 9) for _ in range(300)]
    prices[7], quantities[7] = 21.37, 4
    return {
        "price": [f"{price:.2f}" for price in prices],
        "quantity": list(map(str, quantities)),
        "total": [f"{price * quantity:.2f}" for price, quantity in zip(prices, quantities, strict=True)],
    }


@pytest.mark.parametrize(
    ("column", "wrong"),
    [("total", "8548.00"), ("total", "58.48"), ("price", "2137.00"), ("quantity", "7"), ("total", "")],
)
def test_the_cell_that_breaks_a_product_is_blamed(sales, column, wrong):
    truth, sales[column][7] = sales[column][7], wrong
    found = findings(sales)
    assert {cell: each["suggestion"] for cell, each in found.items()} == {(7, column): truth}
    assert "total = price x quantity" in found[7, column]["reason"]


@pytest.mark.parametrize(
    "total",
    ["-85.48", "0.00", "76.93", "42.74", "8.55", "89.48"],
    ids=["refund", "gift", "sale", "half", "tenth", "fee"],
)
def test_a_total_that_may_be_meant_is_not_listed(sales, total):
    sales["total"][7] = total
    assert not findings(sales, disable=["statistics"])


def test_a_well_formed_number_is_not_overwritten(sales):
    sales["total"][7] = "8548.00"
    assert not changes(sales)
