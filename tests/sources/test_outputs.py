import os
import stat

import openpyxl
import pytest

import cellmend
from cellmend.errors import InputError
from tests.orders import HEADER, orders, read_csv, save

RECORDS = ["--findings", "f.csv", "--groups", "g.csv", "--quarantine", "q.csv", "--report", "r.html"]


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(folder):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir() if path.name != "orders.csv"}


def test_every_file_made_from_a_private_table_is_private(cli, orders_csv, tmp_path):
    orders_csv.chmod(0o600)
    commands = [["clean", *RECORDS], ["sample"], ["fit"], ["rules", "-o", "r.txt"], ["apply", "f.csv", "-o", "a.xlsx"]]
    assert [cli(verb, "orders.csv", *options).status for verb, *options in commands] == [0] * 5
    assert list(modes(tmp_path).values()) == [0o600] * 9


@pytest.mark.parametrize(("given", "made"), [(0o400, 0o600), (0o640, 0o640), (0o777, 0o644)])
def test_a_new_file_gives_others_no_more_than_the_input_and_the_umask_do(orders_csv, tmp_path, given, made):
    orders_csv.chmod(given)
    cellmend.clean(orders_csv).write_findings(tmp_path / "f.csv")
    assert modes(tmp_path) == {"f.csv": made}


def test_a_file_that_is_replaced_keeps_its_permissions(orders_csv, tmp_path):
    (tmp_path / "out.csv").touch(0o600)
    cellmend.clean(orders_csv).write(tmp_path / "out.csv")
    assert modes(tmp_path) == {"out.csv": 0o600}


def test_a_read_only_file_is_not_replaced(cli, orders_csv, tmp_path):
    (tmp_path / "out.csv").write_text("final")
    (tmp_path / "out.csv").chmod(0o444)
    assert cli("clean", "orders.csv", "-o", "out.csv").refused("out.csv is read-only")
    with pytest.raises(InputError, match="read-only"):
        cellmend.clean(orders_csv).write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "final"


@pytest.mark.parametrize("target", ["out.csv", "-"])
def test_no_table_is_written_if_its_findings_cannot_be(cli, orders_csv, tmp_path, target):
    outcome = cli("clean", "orders.csv", "-o", target, "--findings", "f.xlsm")
    assert outcome.refused("f.xlsm") and not outcome.out and not modes(tmp_path)


def test_the_findings_of_an_earlier_table_stay_if_the_new_table_cannot_be_written(cli, orders_csv, tmp_path):
    for name in ("orders.cleaned.csv", "f.csv"):
        (tmp_path / name).write_text("earlier")
    assert cli("clean", "orders.csv", "--findings", "f.csv").refused("already exists")
    assert (tmp_path / "f.csv").read_text() == "earlier" and len(modes(tmp_path)) == 2


def test_the_quarantine_holds_no_live_formula(tmp_path):
    rows = [[*row, "=1+1", "-5"] for row in orders()]
    result = cellmend.clean(save(tmp_path / "in.csv", [*HEADER, "@note", "change"], rows), min_confidence=1)
    result.write_quarantine(tmp_path / "q.csv")
    result.write_quarantine(tmp_path / "q.xlsx")
    assert [line[5:7] for line in read_csv(tmp_path / "q.csv")[:2]] == [["'@note", "change"], ["'=1+1", "-5"]]
    cell = openpyxl.load_workbook(tmp_path / "q.xlsx").active["F2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
