import random

import pytest

from cellmend import rules
from cellmend.errors import InputError
from cellmend.rules.scanner import quote, spell
from cellmend.rules.survey import survey
from tests.rules.test_conflicts import table_of

NAMES = [
    "zip",
    "city",
    "state",
    "age",
    "start date",
    "end.date",
    "Weight (kg)",
    "days in port",
    "days",
    "a, b",
    "*",
    "",
]
GOOD = [
    "zip -> city, state",
    "zip, age → `a, b`  # a remark",
    "zip, a, b unique",
    "age >= -0.5",
    "start date <= end.date",
    "start date > 2020-01-31",
    "days in port ≠ days",
    "city ~ state",
    "state in (AL, \"New York\", 'it\\'s')",
    "days not in (0)",
    r"zip matches \d{5}(#\d)?",
    "* not matches 'x+'",
    '``, "city" not blank',
    "t1&t2&EQ(t1.zip,t2.zip)&IQ(t1.Weight (kg),t2.Weight (kg))",
    "t1&t2&SIM(t2.city,t1.city)&GTE(t1.age,t2.days)&LT(5,t1.days)",
    't1&EQ(t1.state,"")&GT(t1.age,"17")',
]


@pytest.mark.parametrize("text", GOOD)
def test_a_rule_survives_being_stored_as_text(text):
    parsed = rules.parse([text], NAMES)
    assert parsed and rules.parse([rule.text for rule in parsed], NAMES, files=False) == parsed


def test_the_plain_spelling_and_the_denial_constraint_are_the_same_rule():
    [rule] = rules.parse(["zip -> city", "t1&t2&EQ(t2.zip,t1.zip)&IQ(t1.city,t2.city)"], NAMES)
    assert (rule.keys, rule.dependent) == ((0,), 1)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("days in port >= 0", (7,)),
        ("days in (port)", (8,)),
        ("a, b -> Weight (kg), end.date", (9, 6)),
        ("* unique", (10,)),
    ],
)
def test_names_may_hold_spaces_marks_and_keywords(text, columns):
    assert rules.parse([text], NAMES)[0].columns == columns


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("zip -> cty", "no column is named 'cty'; the nearest is 'city'"),
        ("Start Date <= end.date", "the nearest is 'start date'"),
        ("t1&t2&EQ(t1.zipp,t2.zip)", "the nearest is 'zip'"),
        ("state = AL", "put a text in quotes"),
        ("age", "expected '->', 'unique'"),
        ("age >=", "expected a column, a number or a quoted text at the end"),
        ("age uniqe", "the nearest is 'age'"),
        ("zip -> zip", "on both sides"),
        ("state in (AL", "expected ',' or ')'"),
        ('state = "AL', "never closes"),
        ("zip matches (", "unclosed group"),
        ("zip matches a)|(b", "unopened group"),
        (r"zip matches (a)\1", "backreferences"),
        ("zip matches ((a{999}){999}){999}", "too large"),
        ("t1&EQ(t1.zip,t2.zip)", "t2 is used but not declared"),
        ("t1&t2&XOR(t1.zip,t2.zip)", "expected one of EQ"),
        ("t1&t2&" + "&".join(f"LT(t1.{name},t2.{name})" for name in NAMES[:5]), "at most 4 columns"),
        ("age >= __import__('os').getpid()", "no column is named"),
        ("state in file absent.txt", "cannot read"),
    ],
)
def test_a_bad_rule_gets_its_line_and_cause(tmp_path, text, cause):
    path = tmp_path / "rules.txt"
    path.write_text(f"\ufeff# remark\r\n\r\n{text}\r\n", encoding="utf-8", newline="")
    with pytest.raises(InputError, match=r"rules\.txt line 3: ") as error:
        rules.parse(path, NAMES)
    assert cause in str(error.value)


def test_a_reference_list_lies_beside_the_rules_and_is_stored_with_the_rule(tmp_path):
    (tmp_path / "us states.txt").write_text('AL\n\nsay "NY", \\n\n', encoding="utf-8")
    (tmp_path / "rules.txt").write_text('state in file "us states.txt"', encoding="utf-8")
    [rule] = rules.parse(tmp_path / "rules.txt", NAMES)
    assert rule.valid_values == {"AL", 'say "NY", \\n'}
    assert rules.parse([rule.text], NAMES, files=False) == (rule,)


def test_a_stored_rule_cannot_read_a_file(tmp_path):
    (tmp_path / "list.txt").write_text("AL")
    with pytest.raises(InputError, match="cannot name a file"):
        rules.parse([f"state in file {quote(str(tmp_path / 'list.txt'))}"], NAMES, files=False)


def test_any_name_and_value_can_be_written_on_one_line():
    rng = random.Random(0)
    pieces = [*"ab1 .,#\"'`\\\n\r()<=&é", "->", "in", "not", "t1", "unique"]
    for _ in range(500):
        names = list(dict.fromkeys("".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(5)))
        value = "".join(rng.choices(pieces, k=4))
        texts = [f"{spell(names[0])} -> {spell(names[-1])}", f"{spell(names[1])} in ({quote(value)})"]
        dependency, listed = rules.parse(texts, names)
        assert (dependency.columns, listed.columns, listed.valid_values) == ((0, len(names) - 1), (1,), {value})
        assert "\n" not in "".join(texts) and "\r" not in "".join(texts)


def test_mangled_rules_either_run_or_are_refused_in_one_line():
    rng = random.Random(0)
    pieces = [*"()\"'`\\,#&.-<>=~ \t\n\0\ud800ſK٣", "t1", "t2.", " in ", " not ", "file", "1e999", "9" * 40, *NAMES]
    table = table_of([[rng.choice(["1", "2.5", "abc", "", None]) for _ in NAMES] for _ in range(8)], NAMES)
    ran = 0
    for _ in range(2_000):
        text = rng.choice(GOOD)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice([*pieces, "", rng.choice(GOOD)]) + text[at + rng.randrange(4) :]
        try:
            parsed = rules.parse([text], NAMES, files=False)
        except InputError as error:
            assert str(error).startswith("rule 1: ") and "\n" not in str(error)
            continue
        assert rules.parse([rule.text for rule in parsed], NAMES) == parsed, text
        assert all(len(s.faults(table)) == s.violations for s in survey(parsed, lambda: [table])), text
        ran += bool(parsed)
    assert ran > 100
