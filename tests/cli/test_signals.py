"""These run the real program, and send the signal from inside it at a chosen moment."""

import signal
import subprocess
import sys

import pytest


def run(folder, hook):
    script = f"import os, signal, sys\n{hook}\nfrom cellmend.cli import main\nsys.exit(main())"
    arguments = [sys.executable, "-c", script, "clean", "orders.csv", "--findings", "f.csv"]
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True)


ON_IMPORT = """
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finalized:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
def interrupt():
    signal.raise_signal(signal.SIGINT)
def interrupt_and_fail():
    try:
        interrupt()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None
sys.addaudithook(lambda event, given: event == "import" and given[0] == {module!r} and {action}())
"""
ON_WRITING = "signal.signal({0}, signal.{1})\nos.fsync = lambda file: signal.raise_signal({0})"


@pytest.mark.parametrize(
    ("module", "action"), [("cyclopts", "interrupt"), ("numpy", "interrupt_and_fail"), ("cyclopts", "Finalized")]
)
def test_ctrl_c_during_start_up_ends_in_silence(tmp_path, orders_csv, module, action):
    ended = run(tmp_path, ON_IMPORT.format(module=module, action=action))
    assert (ended.returncode, ended.stderr, list(tmp_path.iterdir())) == (130, "", [orders_csv])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_writing_leaves_no_file(tmp_path, orders_csv, number):
    ended = run(tmp_path, ON_WRITING.format(int(number), "SIG_DFL"))
    assert (ended.returncode, ended.stderr, list(tmp_path.iterdir())) == (128 + number, "", [orders_csv])


def test_a_hang_up_is_ignored_under_nohup(tmp_path, orders_csv):
    assert run(tmp_path, ON_WRITING.format(int(signal.SIGHUP), "SIG_IGN")).returncode == 0
