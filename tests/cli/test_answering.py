import io
import json

import pytest

import cellmend
from tests.orders import HEADER, orders, read_csv, save, write_csv


def with_blanks(path, seed=0):
    """Orders with two blanks that their rows could fill. Returns the true table."""
    rows = orders(typos=False, seed=seed)
    holed = [list(row) for row in rows]
    holed[3][2] = holed[40][2] = holed[60][1] = ""
    save(path, HEADER, holed)
    return [HEADER, *rows]


@pytest.fixture
def truth(tmp_path):
    return with_blanks(tmp_path / "may.csv")


@pytest.fixture
def ids(tmp_path, truth):
    """The open fixes, in the order in which they are asked."""
    fixes = cellmend.clean(tmp_path / "may.csv").fixes.filter(status="open")
    assert fixes["column"].to_list() == ["depot", "depot_code"]
    return fixes["id"].to_list()


def statuses(outcome):
    return {fix["id"]: fix["status"] for fix in json.loads(outcome.out)["fixes"]}


def test_the_summary_gives_each_open_fix_with_its_count_examples_and_id(cli, ids):
    out = cli("check", "may.csv").out
    assert "2 blanks in depot" in out and "blank -> '" in out and out.index(ids[0]) < out.index(ids[1])


def test_a_script_reads_the_fixes_and_answers_them(cli, ids, truth, tmp_path):
    assert statuses(cli("check", "may.csv", "--json")) == dict.fromkeys(ids, "open")
    outcome = cli("clean", "may.csv", "--accept", ids[0], "--reject", ids[1], "--json")
    assert statuses(outcome) == {ids[0]: "accepted", ids[1]: "rejected"}
    truth[61][1] = ""
    assert read_csv(tmp_path / "may.cleaned.csv") == truth


def test_accepting_all_repairs_everything(cli, truth, tmp_path):
    assert cli("clean", "may.csv", "--accept", "all").status == 0
    assert read_csv(tmp_path / "may.cleaned.csv") == truth


@pytest.mark.parametrize("command", ["clean", "check", "fit"])
def test_an_unknown_id_or_detector_is_refused_and_nothing_is_written(cli, ids, tmp_path, command):
    assert cli(command, "may.csv", "--reject", ids[0] + "x").refused("there is no fix", ids[0])
    assert cli(command, "may.csv", "--disable", "statistic").refused("did you mean 'statistics'")
    assert [path.name for path in tmp_path.iterdir()] == ["may.csv"]


def test_a_detector_can_be_switched_off(cli, tmp_path, ids):
    names = cellmend.clean(tmp_path / "may.csv").findings["detector"].unique()
    assert not statuses(cli("check", "may.csv", "--json", *(f"--disable={name}" for name in names))).keys() & ids


def test_typed_answers_are_applied_and_hold_next_month(cli, ids, truth, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("what\nm\ny\nno\n"))
    outcome = cli("clean", "may.csv", "--ask", "--json")
    assert statuses(outcome) == {ids[0]: "accepted", ids[1]: "rejected"} and "1 cell  (" in outcome.err
    assert read_csv(tmp_path / "may.cleaned.csv")[4] == truth[4]
    with_blanks(tmp_path / "june.csv", seed=1)
    assert statuses(cli("check", "june.csv", "--decisions", "may.answers.csv", "--json")) == statuses(outcome)
    assert cli("fit", "may.csv", "--decisions", "may.answers.csv", "-o", "model").status == 0
    assert statuses(cli("check", "june.csv", "--model", "model", "--json"))[ids[0]] == "accepted"
    assert cellmend.load(tmp_path / "model").answers.rejected == {ids[1]}


def test_ctrl_c_loses_no_answer_and_asking_resumes(cli, ids, tmp_path, monkeypatch):
    class Keyboard(io.StringIO):
        def readline(self):
            if line := super().readline():
                return line
            raise KeyboardInterrupt

    monkeypatch.setattr("sys.stdin", Keyboard("y\n"))
    assert cli("clean", "may.csv", "--ask").status == 130
    assert not (tmp_path / "may.cleaned.csv").exists()
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    outcome = cli("clean", "may.csv", "--ask", "--json")
    assert statuses(outcome) == {ids[0]: "accepted", ids[1]: "open"} and ids[0] not in outcome.err


@pytest.mark.parametrize("name", ["answers.csv", "answers.xlsx"])
def test_the_answers_file_gathers_answers_over_runs(cli, ids, name):
    cli("check", "may.csv", "--answers", name, "--accept", ids[0], "--reject", ids[1])
    cli("check", "may.csv", "--answers", name, "--reject", ids[0])
    assert cli("check", "may.csv", "--answers", name).status == 0


def test_the_answers_file_lists_open_fixes_and_keeps_what_the_user_wrote(cli, ids, tmp_path):
    cli("check", "may.csv", "--answers", "answers.csv")
    header, first, second = read_csv(tmp_path / "answers.csv")
    assert [first[:2], second[:2]] == [[ids[0], ""], [ids[1], ""]]
    older = ["gone:fill", "reject", "", "", "", "'=why"]
    write_csv(tmp_path / "answers.csv", [[*header, "note"], older, [first[0], "accept", *first[2:], "asked Ana"]])
    outcome = cli("check", "may.csv", "--answers", "answers.csv", "--json")
    assert statuses(outcome) == {ids[0]: "accepted", ids[1]: "open"}
    lines = read_csv(tmp_path / "answers.csv")
    assert lines[1:] == [older, [first[0], "accept", *first[2:], "asked Ana"], [*second, ""]]


def test_another_file_is_not_taken_for_the_answers(cli, truth, tmp_path):
    write_csv(tmp_path / "known.csv", [["column", "value", "replace with"], ["depot", "a", "b"]])
    assert cli("check", "may.csv", "--answers", "known.csv").refused("name a new file")
    assert cli("check", "may.csv", "--answers", "may.csv").refused("never overwritten")


def test_a_model_keeps_decisions_and_a_later_one_outranks_them(cli, truth, tmp_path):
    for name, new in (("first.csv", "sent"), ("later.csv", "gone")):
        write_csv(tmp_path / name, [["column", "value", "replace with"], ["status", "shipped", new]])
    cli("fit", "may.csv", "--decisions", "first.csv", "-o", "model")
    for more, new in (([], "sent"), (["--decisions", "later.csv"], "gone")):
        cli("clean", "may.csv", "--model", "model", "-o", "out.csv", *more)
        assert {row[3] for row in read_csv(tmp_path / "out.csv")[1:]} == {"packed", "returned", new}
