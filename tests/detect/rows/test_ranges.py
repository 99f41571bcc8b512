import random

from tests.tables import drawn, findings


def test_a_number_is_judged_by_the_range_of_its_category():
    rng, usual = random.Random(0), {"potassium": 4.2, "glucose": 95, "platelets": 300}
    tests = ["potassium", *drawn(list(usual))]
    results = [f"{rng.gauss(1, 0.08) * usual[test]:.1f}" for test in tests]
    results[0] = "410.0"
    assert findings({"test": tests, "result": results})[0, "result"]["suggestion"] == "4.1"


def test_serial_numbers_that_run_through_the_categories_are_not_rescaled():
    regions = ["north", *["south"] * 5, *["north"] * 94, *["south"] * 100, *["west"] * 100, *["east"] * 100]
    assert not findings({"region": regions, "number": list(map(str, range(1, 401)))}, disable=["statistics"])
