import json
import subprocess
import sys

import pytest

from tests.orders import HEADER, orders, read_csv, save

CLEAN = [HEADER, *orders(typos=False)]


def test_it_writes_beside_the_input_and_says_what_changed(cli, orders_csv, tmp_path):
    outcome = cli("clean", "orders.csv")
    assert outcome.status == 0 and read_csv(tmp_path / "orders.cleaned.csv") == CLEAN
    for words in ("Changed:", "in depot", "'Milbrook Yard' -> 'Millbrook Yard'", "may be wrong", "remain", "Next:"):
        assert words in outcome.out


def test_scripts_get_json_or_silence(cli, orders_csv):
    facts = json.loads(cli("clean", "orders.csv", "--json").out)
    assert (facts["rows"], facts["changed"], facts["output"]) == (200, 3, "orders.cleaned.csv")
    quiet = cli("clean", "orders.csv", "--quiet")
    assert (quiet.status, quiet.out, quiet.err) == (0, "", "")


def test_a_pipe_carries_the_table_and_nothing_else(orders_csv, tmp_path):
    ended = subprocess.run(
        [sys.executable, "-m", "cellmend", "clean", "-"], input=orders_csv.read_bytes(), capture_output=True
    )
    assert ended.stdout == save(tmp_path / "clean.csv", HEADER, CLEAN[1:]).read_bytes()
    assert b"3 cells changed" in ended.stderr


def test_a_file_that_the_user_did_not_name_is_not_replaced(cli, orders_csv, tmp_path):
    (tmp_path / "orders.cleaned.csv").write_text("edited by hand")
    assert cli("clean", "orders.csv").refused("already exists", "-o")
    assert (tmp_path / "orders.cleaned.csv").read_text() == "edited by hand"
    assert cli("clean", "orders.csv", "-o", "orders.cleaned.csv").status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("absent.csv", "no such file"),
        (".", "is a folder"),
        ("orders.csv -o orders.csv", "never overwritten"),
        ("orders.csv --findings ./orders.csv", "never overwritten"),
        ("orders.csv -o a.csv --findings a.csv", "overwritten"),
        ("orders.csv -o absent/a.csv", "folder"),
        ("orders.csv --labels absent.csv", "no such file"),
        ("orders.csv --labels orders.csv", "no column 'row'"),
        ("orders.csv --only depott", "did you mean 'depot'"),
        ("orders.csv --min-confidence 90", "from 0 to 1"),
        ("orders.csv --min-confidence high", "high"),
        ("orders.csv --model fats", "did you mean 'fast'"),
        ("orders.csv --encoding base64", "--encoding"),
        ("orders.csv --sheet A", "no sheets"),
        ("orders.csv --update", "only a database"),
        ("orders.csv --nonsense", "--nonsense"),
        ("", "TABLE"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, orders_csv, tmp_path, arguments, words):
    assert cli("clean", *arguments.split()).refused(words)
    assert list(tmp_path.iterdir()) == [orders_csv]


def test_settings_come_from_the_folder_unless_the_command_gives_them(cli, orders_csv, tmp_path):
    (tmp_path / "cellmend.toml").write_text('skip = ["depot"]\njson = true\nmax-errors = 5\nmin_confidence = 0.8')
    assert json.loads(cli("clean", "orders.csv", "-o", "a.csv").out)["changed"] == 0
    assert json.loads(cli("check", "orders.csv", "--skip", "amount").out)["changed"] == 3
    assert json.loads(cli("check", "orders.csv").out)["max_errors"] == 5


@pytest.mark.parametrize(
    ("settings", "words"),
    [("skp = []", "did you mean 'skip'"), ("update = true", "no setting"), ("skip", "cannot be read")],
)
def test_a_bad_setting_is_refused(cli, orders_csv, tmp_path, settings, words):
    (tmp_path / "cellmend.toml").write_text(settings)
    assert cli("clean", "orders.csv").refused("cellmend.toml", words)


def test_a_tables_text_cannot_steer_the_terminal(cli, tmp_path):
    rows = [[cell.replace("o", "\x1b[2J") for cell in row] for row in [HEADER, *orders()]]
    save(tmp_path / "orders.csv", rows[0], rows[1:])
    outcome = cli("check", "orders.csv")
    assert "\\x1b" in outcome.out and "\x1b" not in outcome.out


@pytest.mark.parametrize("option", ["-o", "--findings"])
@pytest.mark.parametrize("name", ["out.pdf", "out.xls", "shop.db"])
def test_text_is_not_written_under_the_name_of_another_format(cli, orders_csv, tmp_path, option, name):
    assert cli("clean", "orders.csv", option, name).refused(name, "not written")
    assert list(tmp_path.iterdir()) == [orders_csv]


def test_an_output_without_its_option_is_refused_in_plain_words(cli, orders_csv):
    assert cli("clean", "orders.csv", "out.csv").refused("out.csv: no such file", "-o")


def test_the_summary_names_blanks(cli, tmp_path):
    save(tmp_path / "pets.csv", ["id", "pet"], [[str(row), pet] for row, pet in enumerate(["a", "b", "", ""] * 5)])
    lines = [["pet", pet, "cat"] for pet in ("a", "b", "")]
    save(tmp_path / "groups.csv", ["column", "value", "replace with"], lines)
    out = cli("clean", "pets.csv", "--decisions", "groups.csv").out
    assert "Replace 20 cells in pet as decided" in out and "blank -> 'cat', 'a' -> 'cat'" in out
