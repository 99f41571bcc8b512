import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from cellmend.cli import main
from tests.orders import HEADER, orders, save


@pytest.fixture(scope="session")
def absent():
    """Call with what is missing and the command that installs it: skips the test, or in CI fails it."""

    def stop(what, command):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed: {command}")

    return stop


@pytest.fixture
def orders_csv(tmp_path):
    return save(tmp_path / "orders.csv", HEADER, orders())


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    def refused(self, *words):
        """Whether it ended as bad input must: status 2 and one line, which has these words."""
        return self.status == 2 and self.err.count("\n") == 1 and all(word in self.err for word in words)


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Run the command line in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def postgres(absent):
    """The URL of a PostgreSQL server of the tests' own, which wants a password and listens on a private socket."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        absent("PostgreSQL", "sudo apt-get install postgresql")
    tools, user = Path(found).resolve().parent, "nobody" if os.geteuid() == 0 else None  # It will not run as root.
    with tempfile.TemporaryDirectory(prefix="pg") as folder:
        Path(folder, "password").write_text("tr0ub4dor")
        if user:
            shutil.chown(folder, user)

        def run(tool, *arguments):
            subprocess.run(
                [tools / tool, "-D", "data", *arguments], cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL
            )

        run(
            "initdb",
            "-U",
            "clerk",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        )
        run("pg_ctl", "-w", "-l", "log", "-o", f"-k {folder} -h '' -F", "start")
        try:
            yield f"postgresql+psycopg://clerk:tr0ub4dor@/postgres?host={folder}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
