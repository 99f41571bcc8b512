import json

from tests.orders import HEADER, orders, read_csv, save


def test_a_saved_model_cleans_next_months_file(cli, orders_csv, tmp_path):
    assert "as private as the table" in cli("fit", orders_csv).out
    correct = orders(typos=False, seed=1)
    first = next(row for row in correct if row[2] == "Millbrook Yard")
    save(tmp_path / "next.csv", HEADER, [[*first[:2], "Millbrok Yard", *first[3:]], *correct])
    assert cli("check", "next.csv", "--model", "orders.model.cellmend").status == 1
    assert cli("clean", "next.csv", "--model", "orders.model.cellmend", "-o", "out.csv").status == 0
    assert read_csv(tmp_path / "out.csv") == [HEADER, first, *correct]


def test_the_model_keeps_its_rules(cli, orders_csv, tmp_path):
    (tmp_path / "rules.txt").write_text("amount < 100\n")
    assert json.loads(cli("fit", orders_csv, "-o", "m", "--rules", "rules.txt", "--json").out)["rules"] == 1
    (tmp_path / "rules.txt").unlink()
    table = orders(typos=False, seed=1)
    table[4][4] = "101.00"
    save(tmp_path / "next.csv", HEADER, table)
    assert json.loads(cli("check", "next.csv", "--model", "m", "--json").out)["violations"] == 1


def test_neither_the_table_nor_the_model_is_overwritten(cli, orders_csv):
    assert cli("fit", orders_csv, "-o", orders_csv).status == 2
    assert cli("fit", orders_csv, "-o", "other.csv").refused("name of a table")
    assert cli("fit", orders_csv).status == 0
    assert cli("fit", orders_csv).refused("already exists", "-o")
    model = "orders.model.cellmend"
    assert cli("clean", orders_csv, "--model", model, "-o", model).refused("--model", "overwritten")


def test_a_wrong_model_is_refused_in_one_line(cli, orders_csv):
    assert cli("clean", orders_csv, "--model", "fats").refused("did you mean 'fast'")
    assert cli("clean", orders_csv, "--model", "gone.cellmend").refused("gone.cellmend", "no such file")
    assert cli("clean", orders_csv, "--model", orders_csv).refused("not a saved model")
