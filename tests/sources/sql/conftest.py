import getpass
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from tests.orders import orders
from tests.sources.sql.databases import DIALECTS, Client

START_SECONDS = 120
MYSQL_SETUP = """create database shop character set utf8mb4 collate utf8mb4_unicode_ci;
create user clerk@localhost identified by 'tr0ub4dor';
grant all on *.* to clerk@localhost with grant option;
"""


@pytest.fixture(scope="session")
def mysql(absent):
    """The URL of a server of the tests' own, on a private socket: the first `mysqld` on the PATH, or else MariaDB."""
    server = shutil.which("mysqld") or shutil.which("mariadbd", path="/usr/sbin")
    if not server:
        absent("MariaDB", "sudo apt-get install mariadb-server")
    is_mariadb = b"MariaDB" in subprocess.check_output([server, "--version"])
    with tempfile.TemporaryDirectory(prefix="my") as folder:
        Path(folder, "setup.sql").write_text(MYSQL_SETUP)
        log, socket = Path(folder, "log.err"), f"{folder}/socket"
        place = ["--no-defaults", f"--user={getpass.getuser()}", f"--datadir={folder}/data", f"--tmpdir={folder}"]
        install = ["mariadb-install-db", *place] if is_mariadb else [server, *place, "--initialize-insecure"]
        subprocess.run(install, check=True, capture_output=True)
        options = [f"--socket={socket}", "--skip-networking", "--loose-mysqlx=0", "--innodb-flush-log-at-trx-commit=0"]
        with subprocess.Popen(
            [server, *place, *options, f"--init-file={folder}/setup.sql", f"--log-error={log}"],
            stderr=subprocess.DEVNULL,
        ) as process:
            try:
                deadline = time.monotonic() + START_SECONDS
                while not (log.exists() and "ready for connections" in log.read_text()):
                    assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.05)
                yield f"mysql+pymysql://clerk:tr0ub4dor@/shop?unix_socket={socket}"
            finally:
                process.kill()


@pytest.fixture(params=DIALECTS)
def database(request, tmp_path):
    """A database with the table of orders and no other."""
    dialect = request.param
    in_file = dialect in ("sqlite", "duckdb")
    client = Client(dialect, f"{dialect}:///{tmp_path}/shop.db" if in_file else request.getfixturevalue(dialect))
    if dialect == "postgres":
        client.run("drop schema public cascade", "create schema public")
    elif dialect == "mysql":
        client.run("drop database shop", "create database shop character set utf8mb4 collate utf8mb4_unicode_ci")
    rows = (
        "({:d}, '{}', '{}', '{}', {}, '2024-05-01', '[1]')".format(int(key), *rest) for key, *rest in orders()[::-1]
    )
    client.run(
        'create table TABLE ("order" integer primary key, depot_code text, depot varchar(20), status text not null,'
        ' amount numeric(6, 2), "50% :off" date, extra json)',
        f"insert into TABLE values {', '.join(rows)}",
    )
    return client
