from pathlib import Path

import pytest

import cellmend
from cellmend.errors import InputError, hide_passwords
from tests.orders import HEADER, REPAIRS, orders, repairs, save

MISTYPED = [
    "postgresql:/ana:hunter2@/shop",
    "postgresql:ana:hunter2@/shop",
    "postgresql//ana:hunter2@/shop",
    "postgresql:///ana:hunter2@/shop",
    "postgresql:\\\\ana:hunter2@\\shop",
    "postgresql:/ana:a b/c@hunter2@/shop",
    "postgresql:/ana:hunter2/shop",
    "postgresql://ana:hunter2/shop",
    "postgresql://ana@/shop&password=hunter2",
    " postgresql://ana:hunter2@/shop",
    "'mysql://ana:hunter2@/shop'",
    "jdbc:postgresql://ana:hunter2@/shop",
    "postgersql:/ana:my hunter2@/shop",
    "ana:hunter2@/shop",
    "dbname=shop user=ana password='my hunter2'",
]


@pytest.mark.parametrize("url", MISTYPED)
@pytest.mark.parametrize("table", [{}, {"table": "orders"}])
def test_a_mistyped_url_is_refused_without_its_password(url, table):
    with pytest.raises(InputError, match="URL is malformed") as refusal:
        cellmend.clean(url, **table)
    assert "hunter2" not in str(refusal.value)


def test_a_url_that_was_made_a_path_is_refused_without_its_password():
    with pytest.raises(InputError, match="URL is malformed") as refusal:
        cellmend.clean(Path("postgresql://ana:hunter2@/shop"), table="orders")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("option", [[], ["-o"], ["--labels"], ["--findings"], ["--model"], ["--min-confidence"]])
@pytest.mark.parametrize("url", ["postgresql://ana:hunter2@/shop", "mysql:/ana:my hunter2@/shop"])
def test_a_url_in_the_wrong_place_is_refused_without_its_password(cli, orders_csv, option, url):
    outcome = cli("clean", orders_csv, *option, url)
    assert outcome.refused() and "hunter2" not in outcome.err


@pytest.mark.parametrize(
    "message",
    [
        "orders.csv line 3: 'ana@shop.example' is listed twice",
        "C:\\Users\\ana@shop\\orders.csv: no such file",
        "postgresql://ana@db:5432/shop table 'people' key [\"bo@shop.example\"]: gone",
        "postgresql://db:5432/shop table 'people' key [\"bo@shop.example\"]: gone",
        "postgresql://ana:***@db/shop table 'people' key [\"bo@shop.example\"]: gone",
    ],
)
def test_a_message_without_a_password_stays_whole(message):
    assert hide_passwords(message) == message


def test_a_file_whose_name_looks_like_a_login_is_read(tmp_path):
    assert repairs(cellmend.clean(save(tmp_path / "10:30@depot.csv", HEADER, orders()))) == REPAIRS
