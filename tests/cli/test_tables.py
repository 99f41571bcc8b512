import json
from xml.etree import ElementTree

import pytest

import cellmend
from tests.orders import HEADER, orders, read_csv, save

CLEAN = [HEADER, *orders(typos=False)]


@pytest.fixture(autouse=True)
def months(tmp_path):
    (tmp_path / "in").mkdir()
    return [save(tmp_path / "in" / name, HEADER, orders(typos)) for name, typos in (("a.csv", False), ("b.csv", True))]


def test_a_pattern_cleans_each_table_and_passes_over_earlier_outputs(cli, tmp_path):
    for _ in range(2):
        tables = json.loads(cli("clean", "in/*.csv", "--findings", "in/{name}.findings.csv", "--json").out)["tables"]
        assert [(each["table"], each["changed"]) for each in tables] == [("in/a.csv", 0), ("in/b.csv", 3)]
    assert read_csv(tmp_path / "in/b.cleaned.csv") == CLEAN


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-o out.csv", "{name}"),
        ("-o in/{name}.csv", "over in/a.csv"),
        ("-o {name}.csv --groups {name}.csv", "choose another name"),
        ("--labels x.csv", "one table at a time"),
        ("--accept nothing", "there is no fix"),
    ],
)
def test_bad_usage_writes_nothing(cli, tmp_path, months, arguments, words):
    assert cli("clean", "in/a.csv", "in/b.csv", *arguments.split()).refused(words)
    assert sorted(path for path in tmp_path.rglob("*") if path.is_file()) == months


def test_an_id_need_be_in_one_table_only(cli, months):
    rejects = [f"--reject={fix}" for fix in cellmend.clean(months[1]).fixes["id"]]
    assert cli("check", "in/*.csv").status == 1
    assert cli("check", "in/*.csv", *rejects).status == 0


def test_a_table_that_cannot_be_read_does_not_stop_the_others(cli, tmp_path):
    (tmp_path / "in/a.csv").write_bytes(b"id,name\n1,K\xf6ln\n")
    outcome = cli("clean", "in/*.csv", "-o", "{name}.csv")
    assert outcome.refused("in/a.csv") and "2 tables, 1 refused" in outcome.out
    assert read_csv(tmp_path / "b.csv") == CLEAN and not (tmp_path / "a.csv").exists()


def test_junit_has_a_suite_for_each_table_and_says_why_it_failed(cli, tmp_path):
    save(tmp_path / "in/c.csv", ["<\x1b>", "b"], [])
    (tmp_path / "in/d.parquet").write_text("no table")
    assert cli("check", "in/*", "--junit", "out.xml").status == 2
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    problems = {suite.get("name"): [each.get("type") for each in suite.iterfind("testcase/*")] for suite in root}
    assert problems == {"in/a.csv": [], "in/b.csv": ["wrong-cells"], "in/c.csv": ["no-rows"], "in/d.parquet": ["read"]}
    assert (root.get("failures"), root.get("errors")) == ("2", "1")
    assert root.find(".//failure").get("message") == "3 found, 0 allowed"


def test_junit_reports_a_single_table_that_is_missing_and_overwrites_no_table(cli, tmp_path):
    assert cli("check", "gone.csv", "--junit", "out.xml").refused("no such file")
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("errors") == "1"
    assert cli("check", "in/a.csv", "--junit", "in/b.csv").refused(".xml")
