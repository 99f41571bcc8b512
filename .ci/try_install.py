"""Use an installed cellmend as a user would: `python try_install.py [EXTRA ...]`, outside the checkout.

With extras, do a job that needs each. With none, do the main job, and see that each extra is asked for by name.
"""

import csv
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import cellmend

CHECKOUT = Path(__file__).resolve().parents[1]
CELLMEND = Path(sys.executable).with_name("cellmend")
TYPO = "Sacremento"


def run(*arguments, status=0):
    done = subprocess.run([CELLMEND, *arguments], capture_output=True, text=True)
    assert done.returncode == status, f"cellmend {' '.join(arguments)}: status {done.returncode}\n{done.stderr}"
    return done


def lay_out_inputs():
    """The example with one more typo, which every job must mend, as a file and as a database."""
    text = (CHECKOUT / "examples/orders.csv").read_text("utf-8").replace("Sacramento", TYPO, 1)
    Path("orders.csv").write_text(text, "utf-8")
    header, *rows = csv.reader(text.splitlines())
    with closing(sqlite3.connect("shop.db")) as database, database:
        database.execute(f"create table orders ({', '.join(f'[{name}] text' for name in header)})")
        database.executemany(f"insert into orders values ({', '.join('?' * len(header))})", rows)


def assert_mended(path):
    text = Path(path).read_text("utf-8")
    assert "Sacramento" in text and TYPO not in text


def every_file_ships():
    listed = subprocess.check_output(["git", "ls-files"], cwd=CHECKOUT / "src/cellmend", text=True).splitlines()
    assert "py.typed" in listed
    missing = [name for name in listed if not (Path(cellmend.__file__).parent / name).is_file()]
    assert not missing, missing


def main_job():
    run("clean", "orders.csv", "--report", "report.html")
    assert_mended("orders.cleaned.csv")
    assert "Sacramento" in Path("report.html").read_text("utf-8")
    model = cellmend.fit("orders.csv")
    model.save("orders.cellmend")
    result = cellmend.clean("orders.csv", model="orders.cellmend")
    for name in ("orders.parquet", "orders.xlsx"):
        result.write(name)
        assert len(cellmend.sample(name, n=1)) == 1


def missing_extras_are_named():
    for extra, arguments in {
        "ml": ["boost", "orders.csv", "--target", "department"],
        "neural": ["clean", "orders.csv", "--model", "deeprepair", "-o", "neural.csv"],
        "review": ["review", "orders.csv", "--no-browser"],
        "sql": ["clean", "sqlite:///shop.db", "--table", "orders"],
    }.items():
        message = run(*arguments, status=2).stderr
        assert f'pip install ".[{extra}]"' in message and message.count("\n") == 1, message
    done = subprocess.run([sys.executable, "-c", "import cellmend.spark"], capture_output=True, text=True)
    assert 'pip install ".[spark]"' in done.stderr, done.stderr


def ml():
    run("boost", "orders.csv", "--target", "department", "--classifier", "logistic", "--predict", "orders.csv")
    assert "prediction" in Path("orders.predictions.csv").read_text("utf-8")


def neural():
    for name in ("holodetect", "deeprepair"):
        assert TYPO in cellmend.clean("orders.csv", model=name).findings["value"], name


def pandas():
    import pandas as pd

    cellmend.clean(pd.read_csv("orders.csv")).table.to_csv("pandas.csv")
    assert_mended("pandas.csv")


def review():
    with subprocess.Popen([CELLMEND, "review", "orders.csv", "--no-browser"], stdout=subprocess.PIPE) as server:
        try:
            (address,) = re.findall(r"http\S+", server.stdout.readline().decode())
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            assert b"orders.csv" in browser.open(address, timeout=60).read()
        finally:
            server.terminate()


def spark():
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.log.level": "OFF",
        "spark.sql.shuffle.partitions": "1",
        "spark.ui.enabled": "false",
    }
    with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
        orders = session.read.csv("orders.csv", header=True).selectExpr("*", "int(substr(`order`, 2)) as id")
        table, _ = cellmend.spark.clean(orders, row_id="id")
        cities = {row.city for row in table.collect()}
    assert "Sacramento" in cities and TYPO not in cities


def sql():
    import psycopg  # noqa: F401

    run("clean", "sqlite:///shop.db", "--table", "orders", "-o", "sql.csv")
    assert_mended("sql.csv")


if __name__ == "__main__":
    assert Path(cellmend.__file__).is_relative_to(sys.prefix), "this cellmend is not an installed one"
    jobs = {job.__name__: job for job in (ml, neural, pandas, review, spark, sql)}
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        lay_out_inputs()
        for job in [jobs[extra] for extra in sys.argv[1:]] or [every_file_ships, main_job, missing_extras_are_named]:
            job()
