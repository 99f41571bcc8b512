import pytest

from tests.orders import TYPOS, write_csv


@pytest.mark.parametrize(
    ("limit", "status"), [("0", 1), ("2", 1), ("3", 0), ("0.2%", 1), ("1%", 0), ("few", 2), ("1.5", 2)]
)
def test_it_fails_on_more_errors_than_allowed_and_writes_nothing(cli, orders_csv, tmp_path, limit, status):
    assert cli("check", "orders.csv", "--only", "depot", "--max-errors", limit).status == status
    assert list(tmp_path.iterdir()) == [orders_csv]


def test_values_to_keep_are_its_allow_list(cli, orders_csv, tmp_path):
    write_csv(
        tmp_path / "keep.csv",
        [["column", "value", "decision"], *(["depot", typo, "keep"] for _, typo in TYPOS.values())],
    )
    assert cli("check", "orders.csv", "--only", "depot", "--decisions", "keep.csv").status == 0


def test_it_fails_on_a_rule_even_if_the_rule_is_doubtful(cli, orders_csv, tmp_path):
    (tmp_path / "rules.txt").write_text("amount <= 50")
    outcome = cli("check", "orders.csv", "--rules", "rules.txt", "--max-errors", "10")
    assert outcome.status == 1 and "doubtful" in outcome.out
