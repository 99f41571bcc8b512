import queue
import sys

import cellmend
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


def started(cli, monkeypatch, *arguments):
    """Run the command up to where it would serve, and give its output, invocation and keys."""
    served = []
    monkeypatch.setattr("cellmend.review.server.serve", lambda review, *rest: (review.close(), served.extend(rest)))
    return cli("review", *arguments).out, *served[:2]


def test_the_browsers_command_line_holds_no_token(cli, orders_csv, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    printed, _, keys = started(cli, monkeypatch, orders_csv)
    assert opened.get(timeout=30) == keys.address(keys.ticket)
    assert keys.address(keys.token) in printed and keys.token != keys.ticket


def test_the_commands_name_the_table_from_any_folder_and_repeat_only_what_the_model_lacks(cli, orders_csv, monkeypatch):
    result = cellmend.clean(orders_csv)
    monkeypatch.setattr("cellmend.cli.options.Cleaning.run", lambda *arguments: result)
    fitting, lasting = (
        ["--model", "deeprepair", "--embeddings", "words.vec", "--min-confidence", 1],
        ["--skip", "depot", "--skip", "amount"],
    )
    _, invocation, _ = started(
        cli, monkeypatch, orders_csv.name, "--no-browser", "--delimiter", ",", *fitting, *lasting
    )
    assert (invocation.table, invocation.reading, invocation.cleaning) == (
        str(orders_csv),
        ["--delimiter", ","],
        lasting,
    )
