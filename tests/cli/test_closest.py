import sys

import pytest


def test_a_model_without_embeddings_is_refused(cli, orders_csv):
    assert cli("fit", orders_csv, "-o", "orders.cellmend").status == 0
    assert cli("closest", "orders.cellmend", "D14").refused("fit the model deeprepair")


@pytest.mark.parametrize(
    "command", [("closest", "D14"), ("check", "--model", "deeprepair"), ("fit", "--model", "deeprepair")]
)
def test_an_unreadable_embeddings_file_is_refused(cli, orders_csv, command):
    assert cli(command[0], orders_csv, *command[1:], "--embeddings", "absent.vec").refused("absent.vec", "word2vec")


def test_embeddings_are_refused_for_a_model_that_would_ignore_them(cli, orders_csv):
    assert cli("check", orders_csv, "--embeddings", "words.vec").refused("deeprepair")


@pytest.mark.parametrize("command", [("closest", "D14"), ("check", "--model", "holodetect")])
def test_without_the_extra_the_install_command_is_given(cli, orders_csv, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "jax", None)
    assert cli(command[0], orders_csv, *command[1:]).refused('pip install ".[neural]"')
