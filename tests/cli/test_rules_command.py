import pytest

from cellmend.cli import main
from tests.rules.test_discovery import orders


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    orders().to_frame().write_csv("orders.csv")
    return tmp_path


def test_proposed_rules_can_be_passed_back_and_their_exceptions_fail_a_check(capfd):
    assert main(["rules", "orders.csv", "-o", "rules.txt"]) == 0
    assert main(["check", "orders.csv", "--rules", "rules.txt"]) == 1
    assert "rule zip -> `city (ship to)` is broken by 1 of the 600 rows" in " ".join(capfd.readouterr().out.split())


def test_rules_are_printed_by_default(capfd):
    assert main(["rules", "orders.csv"]) == 0
    assert "\nid unique\n" in capfd.readouterr().out


def test_an_edited_file_is_not_overwritten(folder):
    (folder / "rules.txt").write_text("id unique")
    assert main(["rules", "orders.csv", "-o", "rules.txt"]) == 2
    assert (folder / "rules.txt").read_text() == "id unique"


def test_a_check_fails_on_a_doubtful_rule(folder, capfd):
    (folder / "rules.txt").write_text("status -> zip")
    assert main(["check", "orders.csv", "--max-errors", "50"]) == 0
    assert main(["check", "orders.csv", "--max-errors", "50", "--rules", "rules.txt"]) == 1
    assert "doubtful" in capfd.readouterr().out
