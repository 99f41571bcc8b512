import random

from tests.tables import drawn, findings


def test_a_number_is_judged_by_the_range_of_its_category():
    rng, usual = random.Random(0), {"potassium": 4.2, "glucose": 95, "platelets": 300}
    tests = ["potassium", *drawn(list(usual))]
    results = [f"{rng.gauss(1, 0.08) * usual[test]:.1f}" for test in tests]
    results[0] = "410.0"
    assert findings({"test": tests, "result": results})[0, "result"]["suggestion"] == "4.1"
