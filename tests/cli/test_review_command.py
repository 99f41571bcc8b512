import sys

from cellmend.review.server import listen


def test_a_port_that_is_taken_is_refused(cli, orders_csv):
    with listen(0) as taken:
        assert cli("review", orders_csv, "--no-browser", "--port", taken.getsockname()[1]).refused("port", "in use")
    assert cli("review", orders_csv, "--no-browser", "--port", 70_000).refused("port 70000")


def test_a_folder_that_cannot_be_made_is_refused(cli, orders_csv):
    assert cli("review", orders_csv, "--no-browser", "--folder", "no/such/folder").refused("--folder")


def test_a_saved_model_is_refused_as_it_would_not_learn(cli, orders_csv):
    assert cli("review", orders_csv, "--no-browser", "--model", "old.cellmend").refused("--model takes a name")


def test_a_missing_extra_is_named(cli, orders_csv, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "cellmend.review.server")
    assert cli("review", orders_csv, "--no-browser").refused('pip install ".[review]"')
