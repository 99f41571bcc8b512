import random

import pytest

from tests.tables import last

RNG = random.Random(0)
PHONES = [f"({RNG.randrange(200, 999)}) {RNG.randrange(200, 999)}-{RNG.randrange(9999):04}" for _ in range(300)]
CODES = [f"{RNG.randrange(1000, 40000):05}" for _ in range(300)]


@pytest.mark.parametrize(
    ("values", "odd", "truth"), [(PHONES, "415.555.0134", "(415) 555-0134"), (CODES, "4517", "04517")]
)
def test_a_minority_form_is_given_the_majoritys(values, odd, truth):
    assert last([*values, odd])["suggestion"] == truth
