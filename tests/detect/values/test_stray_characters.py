from tests.tables import beside, findings

CODES = [f"KLM-{100_000 + 7_919 * row}" for row in range(100)]


def suggested(last, **options):
    found = findings(beside([*CODES, last]), **options).get((len(CODES), "x"))
    return found and found["detector"] == "stray_characters" and (found["suggestion"], found["applied"])


def test_a_stray_character_inside_a_code_is_an_open_fix():
    assert suggested("KLM-12#3456") == suggested("KLM-123q456") == ("KLM-123456", False)
    assert not suggested("KLM-12#3456", disable=["stray_characters"])


def test_a_suffix_or_a_longer_code_is_no_stray_character():
    assert not any(map(suggested, ["KLM-123456a", "KLM-123456*", "KLMN-123456", "KLM-1234567"]))
