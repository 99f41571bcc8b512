"""What each source costs to read and write, against its underlying library alone.

    uv run python benchmarks/sources.py [ROWS ...]

A source reads every cell as text and writes the table back with one cell in a thousand edited. The library reads the
same table and writes it again. Times are the best of several runs, in CPU seconds over all threads.
"""

import argparse
import csv
import json
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pyarrow.parquet as pq
import sqlalchemy as sa

from cellmend.sources import open_table
from cellmend.table import EDITS

TOWNS = ["Thornfield", "Millbrook", "Copperhill, North", "Saltmarsh", "Eastwick"]
PATIENCE = 2.0  # Seconds after which a measurement is not repeated.


def make_table(rows: int) -> pl.DataFrame:
    rng = np.random.default_rng(0)
    columns = {"id": np.arange(rows), "amount": rng.integers(100, 99_999, rows) / 100}
    columns |= {f"count_{at}": rng.integers(0, 10**at, rows) for at in (1, 2, 4)}
    columns |= {f"town_{at}": rng.choice(TOWNS, rows) for at in range(3)}
    columns |= {f"code_{at}": np.char.add("C-", rng.integers(0, 10**at, rows).astype(str)) for at in (2, 5)}
    return pl.DataFrame(columns)


def write_workbook(path: Path, rows: list[tuple[object, ...]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


def save(table: pl.DataFrame, path: Path) -> None:
    if path.suffix == ".xlsx":
        write_workbook(path, [tuple(table.columns), *table.rows()])
    elif path.suffix == ".db":
        with closing(sqlite3.connect(path)) as link, link:
            link.execute(f"create table t (id integer primary key, {', '.join(table.columns[1:])})")
            link.executemany(f"insert into t values ({', '.join('?' * table.width)})", table.rows())
    else:
        {".csv": table.write_csv, ".jsonl": table.write_ndjson, ".parquet": table.write_parquet}[path.suffix](path)


def copy_csv(path: Path, out: Path) -> None:
    with path.open(newline="") as read, out.open("w", newline="") as written:
        csv.writer(written).writerows(csv.reader(read))


def copy_csv_with_polars(path: Path, out: Path) -> None:
    pl.read_csv(path, infer_schema=False).write_csv(out)


def copy_jsonl(path: Path, out: Path) -> None:
    with path.open() as read, out.open("w") as written:
        written.writelines(json.dumps(json.loads(line)) + "\n" for line in read)


def copy_parquet(path: Path, out: Path) -> None:
    pq.write_table(pq.read_table(path), out, compression="zstd")


def copy_workbook(path: Path, out: Path) -> None:
    with closing(openpyxl.load_workbook(path, read_only=True)) as book:
        write_workbook(out, list(book.worksheets[0].values))


def copy_database(path: Path, out: Path) -> None:
    engine = sa.create_engine(f"sqlite:///{path}")
    with engine.connect() as link, out.open("w", newline="") as written:
        csv.writer(written).writerows(link.execute(sa.select(sa.Table("t", sa.MetaData(), autoload_with=link))))
    engine.dispose()


LIBRARIES = [
    (".csv", "csv", copy_csv),
    (".csv", "polars", copy_csv_with_polars),
    (".jsonl", "json", copy_jsonl),
    (".parquet", "pyarrow", copy_parquet),
    (".xlsx", "openpyxl", copy_workbook),
    (".db", "SQLAlchemy", copy_database),
]


def through_source(path: Path, out: Path) -> None:
    source = open_table(path, table="t" if path.suffix == ".db" else None).source
    frames = [batch.cells for batch in source.batches()]
    rows = np.arange(0, sum(frame.height for frame in frames), 100)
    with out.open("wb") as stream:
        if source.format:
            source.write(pl.DataFrame({"row": rows, "column": 5, "value": TOWNS[0]}).cast(EDITS), stream)
        else:
            pl.concat(frames).write_csv(stream)


def best_time(work: Callable[[Path, Path], None], path: Path) -> float:
    times: list[float] = []
    while len(times) < 15 and sum(times) < PATIENCE:
        start = time.process_time()
        work(path, path.with_stem("out"))
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", type=int, nargs="*", default=[1000, 200_000])
    parser.add_argument("--skip", action="append", default=[], help="a suffix to leave out, such as .xlsx")
    arguments = parser.parse_args()
    print(f"{'format':10}{'rows':>8}  {'library':12}{'its time':>10}{'our time':>10}{'ratio':>7}")
    for rows in arguments.rows:
        with tempfile.TemporaryDirectory() as folder:
            for suffix, library, copy in (entry for entry in LIBRARIES if entry[0] not in arguments.skip):
                if not (path := Path(folder, f"table{suffix}")).exists():
                    save(make_table(rows), path)
                theirs, ours = best_time(copy, path), best_time(through_source, path)
                print(f"{suffix:10}{rows:8}  {library:12}{theirs:10.4f}{ours:10.4f}{ours / theirs:7.1f}", flush=True)


if __name__ == "__main__":
    main()
