import shlex

import pytest

from tests.orders import read_csv, write_csv


@pytest.fixture
def corrected(cli, orders_csv, tmp_path):
    """The row whose status the user has corrected in labels.csv."""
    assert cli("sample", "orders.csv", "-n", "4", "-o", "labels.csv").status == 0
    header, first, *rest = read_csv(tmp_path / "labels.csv")
    first[header.index("status")] = "lost"
    write_csv(tmp_path / "labels.csv", [header, first, *rest])
    return int(first[0])


def test_a_second_sample_adds_new_rows_to_the_work_so_far(cli, corrected, tmp_path):
    assert cli("sample", "orders.csv", "-n", "3", "--labels", "labels.csv", "-o", "more.xlsx").status == 0
    assert cli("sample", "orders.csv", "-n", "2", "--labels", "more.xlsx", "-o", "most.csv").status == 0
    assert len({line[0] for line in read_csv(tmp_path / "most.csv")[1:]}) == 9
    assert cli("clean", "orders.csv", "--labels", "most.csv").status == 0
    assert read_csv(tmp_path / "orders.cleaned.csv")[corrected + 1][3] == "lost"


@pytest.mark.parametrize("command", ["sample -o", "clean -o", "check --findings", "sample --labels labels.csv -o"])
def test_labels_that_hold_the_users_work_are_never_overwritten(cli, corrected, tmp_path, command):
    before, (verb, *options) = (tmp_path / "labels.csv").read_bytes(), command.split()
    assert cli(verb, "orders.csv", *options, "labels.csv").refused("labels.csv")
    assert (tmp_path / "labels.csv").read_bytes() == before


def test_the_command_that_it_suggests_reads_the_table_in_the_same_way(cli, orders_csv):
    orders_csv.write_text(orders_csv.read_text(), encoding="utf-16")
    out = cli("sample", "orders.csv", "--encoding", "utf-16", "-o", "my labels.csv").out
    assert cli(*shlex.split(out.partition("Next: cellmend ")[2])).status == 0
