"""What cleaning a CSV file costs on one local Spark core, and whether the findings are those of a run without Spark.

    python benchmarks/spark_costs.py TABLE

CPU time is that of the driver, the JVM and the Python workers together, and is read from Linux's /proc.
"""

import os
import pickle
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl
from pyspark.sql import SparkSession

import cellmend.spark


def cpu_seconds(pid: int) -> float:
    """Of a process and all that it started."""
    seconds, process = 0.0, Path(f"/proc/{pid}")
    with suppress(OSError):  # It may end meanwhile.
        ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:15]
        seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        for listing in process.glob("task/*/children"):
            with suppress(OSError):
                seconds += sum(cpu_seconds(int(child)) for child in listing.read_text().split())
    return seconds


@contextmanager
def timed(name: str, rows: int) -> Iterator[None]:
    wall, cpu = time.perf_counter(), cpu_seconds(os.getpid())
    yield
    wall, cpu = time.perf_counter() - wall, cpu_seconds(os.getpid()) - cpu
    print(f"{name:28}{wall:8.1f} s{cpu:8.1f} s of CPU{1e6 * cpu / rows:8.1f} µs a row", flush=True)


def main(table: pl.DataFrame, folder: str) -> None:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {"ui.enabled": "false", "sql.shuffle.partitions": 2, "driver.memory": "2g", "log.level": "ERROR"}
    builder = SparkSession.builder.master("local[1]").config(map={f"spark.{k}": v for k, v in settings.items()})
    table.with_row_index("row").cast({"row": pl.Int64}).write_parquet(f"{folder}/rows.parquet")
    with builder.getOrCreate() as spark:
        frame = spark.read.parquet(f"{folder}/rows.parquet")
        cellmend.spark.clean(frame.limit(100), "row")[1].count()  # Starts the workers, and warms the JVM.
        with timed("Count and fit", table.height):
            mended, findings = cellmend.spark.clean(frame, "row")
        with timed("Repair and write Parquet", table.height):
            mended.write.parquet(f"{folder}/mended")
        found = pl.DataFrame(findings.toArrow()).sort("row", "column")
    with timed("Without Spark", table.height):
        alone = cellmend.clean(table)
        same = found.equals(alone.findings.sort("row", "column"))
    model = alone.examination.model
    values = sum(len(each.texts) for each in model.table_counts.vocabularies)
    pairs = sum(len(each.keys) for each in model.table_counts.pairs)
    print(f"{found.height:,} findings, {'the same as' if same else 'NOT THE SAME AS'} without Spark")
    print(
        f"{values:,} values and {pairs:,} pairs make {len(pickle.dumps(model.predictor)) >> 20} MB to send to each task"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(pl.read_csv(sys.argv[1], infer_schema=False), scratch)
