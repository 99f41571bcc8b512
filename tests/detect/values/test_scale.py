import random

from tests.detect.values.mended import found, outcome
from training.mess import quantities

RNG = random.Random(0)
RENTS = [str(RNG.randrange(700, 2600)) for _ in range(300)]


def test_numbers_in_thousands_are_one_open_fix():
    findings = found([*RENTS, "1.25", "0.98", "2.1"])
    assert findings["suggestion"].to_list() == ["1250", "980", "2100"]
    assert set(findings.select("fix", "applied").rows()) == {("x:multiply-1000", False)}


def test_small_whole_numbers_and_a_heavy_tail_are_no_other_scale():
    assert found([*RENTS, "1", "2", "3"]).filter(detector="scale").is_empty()
    assert found([f"{RNG.lognormvariate(5, 3):.2f}" for _ in range(300)]).filter(detector="scale").is_empty()


def test_wrong_scales_are_suggested_and_never_applied():
    result = outcome(quantities.thousands, tables=6)
    assert result.suggested > 0.85 and not result.fixed and not result.alarms
    assert outcome(quantities.thousands, tables=6, disable=["scale"]).suggested < 0.1
