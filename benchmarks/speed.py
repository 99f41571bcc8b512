"""Time cellmend through the command line and Python, with peak memory, beside a plain copy and the peer.

    python benchmarks/speed.py DATA                   # the main targets, in about four minutes
    python benchmarks/speed.py DATA --parts huge peer # other parts, which take minutes each
    python benchmarks/speed.py DATA --rows 20000      # a quick look

A "copy" is reading and writing the same file with the csv module, in the same run. A command is timed as a whole
process, and a line of Python without its imports. The run ends with the figures that have targets. Their copy is always
that of the large table.
"""

import argparse
import json
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

from stopwatch import Stopwatch, Timing

HERE = Path(__file__).resolve().parent
CLASSICS = ("hospital", "flights", "beers", "rayyan")
MILLION = 1_000_000
FRAME = "frame = pl.read_csv(table, infer_schema=False)\n"
# Each repeat is of rows that the model has not been asked about, so that no cache can answer for it.
FEW_ROWS = 'model, parts = cellmend.load("model"), pl.read_csv(table, infer_schema=False, n_rows=900).iter_slices(100)'
ANSWERABLE = 'result = cellmend.clean(table); result.table; ids = iter(result.fixes["id"].to_list() * 5)'
TYPES = """
from cellmend.types import infer_type, sample_column
counts = [column.drop_nulls().value_counts(sort=True) for column in frame]
columns = [(each.columns[0], *(part.to_list() for part in each)) for each in counts]
"""
ACCURACY = """
import sys, polars as pl
dirty, clean, out = (pl.read_csv(path, infer_schema=False).fill_null("") for path in sys.argv[1:])
cells = lambda masks: sum(mask.sum() for mask in masks)
fixed = cells((o != d) & (o == c) for d, c, o in zip(dirty, clean, out))
print(100 * fixed / max(cells(out != dirty), 1), 100 * fixed / cells(clean != dirty))
"""
# Every column is skipped, so that the workbook keeps the table's errors.
WORKBOOK = """
import sys, cellmend, polars as pl
frame = pl.read_csv(sys.argv[1], infer_schema=False)
cellmend.clean(frame, skip=frame.columns, disable=["statistics"]).write("table.xlsx")
"""
CONVERT = """
import sqlite3
frame.write_parquet("table.parquet"), frame.write_ndjson("table.jsonl")
frame.to_pandas().to_sql("cells", sqlite3.connect("table.db"), index=False, if_exists="replace")
"""


@dataclass(frozen=True)
class Target:
    """More is better if the goal is above the floor. A figure may have a floor alone, or neither."""

    name: str
    figure: float
    floor: float | None = None
    goal: float | None = None

    def __str__(self) -> str:
        bounds = [bound for bound in (self.floor, self.goal) if bound is not None]
        line = f"{self.name:56}{self.figure:9.2f}"
        if not bounds:
            return line
        sign = 1 if bounds[-1] > bounds[0] else -1
        met = sum(sign * self.figure >= sign * bound for bound in bounds)
        verdict = ("misses the floor", "meets the floor", "meets the goal")[met]
        return f"{line}{self.floor:8g}{self.goal or '':>9}  {verdict}"


@dataclass
class Bench:
    watch: Stopwatch
    data: Path
    rows: int
    peer: list[str]
    judged: float | None = None
    cleaned: Timing | None = None

    @property
    def hospital(self) -> Path:
        return self.data / "pairs/hospital/dirty.csv"

    def large(self, rows: int) -> Path:
        folder = self.watch.folder / f"large-{rows}"
        if not folder.exists():
            self.watch.call([sys.executable, HERE / "make_large.py", self.data, rows, folder])
        return folder / "dirty.csv"

    def use_large(self, rows: int) -> Path:
        self.watch.use(f"{rows:,} rows", self.large(rows))
        return self.watch.table

    def clean_shape(self, name: str, times: int = 1) -> Timing:
        scale, folder = times * self.rows / MILLION, self.watch.folder / f"shapes-{times}"
        self.watch.call([sys.executable, HERE / "shapes.py", folder, "--scale", scale, "--only", name])
        self.watch.use(f"{name}, at {scale:g} times its size", folder / f"{name}.csv")
        return self.watch.command("clean", self.watch.table, "-o", "out.csv")

    def copies(self, timing: Timing) -> float:
        """A time in copies of the large table."""
        return timing.seconds / self.watch.copy_of(self.large(self.rows))


def classics(bench: Bench) -> None:
    """The judge's time on the four classic tables, with 20 checked rows"""
    watch, pairs = bench.watch, [bench.data / "pairs" / name for name in CLASSICS]
    watch.copy = None
    print("\nThe four classic tables, with 20 checked rows")
    used = watch.process([sys.executable, HERE / "judge.py", *pairs, "--json", "judged.json"])
    scores = json.loads((watch.folder / "judged.json").read_text())
    bench.judged = watch.record("cellmend, all four", sum(each["seconds"] for each in scores.values()), *used).seconds


def peer(bench: Bench) -> Iterator[Target]:
    """Raha and Baran on the same, for minutes"""
    if bench.judged is None:
        classics(bench)
    watch, seconds = bench.watch, 0.0
    for name in CLASSICS:
        used = watch.process([*bench.peer, HERE / "peer_raha.py", bench.data / "pairs" / name, "peer.json"])
        answer = json.loads((watch.folder / "peer.json").read_text())
        seconds += watch.record(f"the peer, {name}", answer["seconds"], *used).seconds
    yield Target("The four classic tables: times faster than the peer", seconds / bench.judged, 50, 100)


def few_rows(watch: Stopwatch) -> float:
    """The milliseconds that 100 rows of the table in use take through its saved model."""
    statement = "cellmend.clean(next(parts), model=model).table"
    return 1000 * watch.python(statement, FEW_ROWS, name="100 rows, loaded model", repeat=9).seconds


def small(bench: Bench) -> Iterator[Target]:
    """hospital, and 100 rows through its model"""
    watch, table = bench.watch, bench.hospital
    watch.use("hospital", table)
    watch.command("fit", table, "-o", "model")
    seconds = median(watch.command("clean", table, "-o", "out.csv").seconds for _ in range(3))
    yield Target("hospital: seconds", seconds, 1, 0.6)
    yield Target("100 rows through hospital's model: ms", few_rows(watch), 30, 10)


def large(bench: Bench) -> Iterator[Target]:
    """--rows rows, fitted and with a saved model"""
    watch, table, size = bench.watch, bench.use_large(bench.rows), f"{bench.rows:,} rows"
    bench.cleaned = watch.command("clean", table, "-o", "out.csv")
    watch.command("fit", table, "-o", "model")
    replayed = watch.command("clean", table, "-o", "again.csv", "--model", "model")
    printed = watch.call([sys.executable, "-c", ACCURACY, table, table.with_name("clean.csv"), "out.csv"])
    right, fixed = map(float, printed.split())
    yield Target(f"{size}: copies", bench.copies(bench.cleaned), 3, 1.5)
    yield Target(f"{size}, saved model: copies", bench.copies(replayed), 2, 0.7)
    yield Target(f"{size}: GB", bench.cleaned.peak / 1024, 1)
    yield Target(f"{size}: % of changes right", right, 97, 99)
    yield Target(f"{size}: % of errors fixed unasked", fixed)
    yield Target("100 rows through that model: ms", few_rows(watch), 30, 10)


def workbook(bench: Bench) -> Iterator[Target]:
    """A twentieth of --rows as a workbook"""
    watch, table = bench.watch, bench.use_large(bench.rows // 20)
    watch.call([sys.executable, "-c", WORKBOOK, table])
    cleaned = watch.command("clean", "table.xlsx", "-o", "out.xlsx")
    yield Target(f"{bench.rows // 20:,} rows as a workbook: copies", bench.copies(cleaned), 2, 1)


def shapes(bench: Bench) -> Iterator[Target]:
    """A wide table, and one in which no value repeats"""
    yield Target("200 rows x 2,000 columns: copies", bench.copies(bench.clean_shape("wide")), 2, 1)
    yield Target("200,000 x 5, all distinct: copies", bench.copies(bench.clean_shape("distinct")), 2, 1)


def answer(bench: Bench) -> Iterator[Target]:
    """One answer to a fix, on a tenth of --rows"""
    bench.use_large(bench.rows // 10)
    answered = bench.watch.python("result.answer(accept=next(ids)).fixes", ANSWERABLE, repeat=5)
    yield Target(f"One answer on {bench.rows // 10:,} rows: ms", 1000 * answered.seconds, 200, 50)


def growth(bench: Bench) -> Iterator[Target]:
    """Types, schema, --typed and check on a tenth of --rows and on all, and clustering at two sizes"""
    watch = bench.watch
    for rows in (bench.rows // 10, bench.rows):
        table = bench.use_large(rows)
        timings = {
            "types": watch.python("[infer_type(sample_column(*each)) for each in columns]", FRAME + TYPES),
            "schema": watch.command("schema", table, "-o", f"schema-{rows}.json"),
            "clean --typed": watch.command("clean", table, "--typed", "-o", "out.parquet"),
            "check": watch.command("check", table, allow=1),
        }
        yield from (Target(f"{name}, {rows:,} rows: seconds", each.seconds) for name, each in timings.items())
    for times in (1, 10):
        seconds = bench.clean_shape("names", times).seconds
        yield Target(f"clean, {times * bench.rows // 10:,} distinct names: seconds", seconds)


def huge(bench: Bench) -> Iterator[Target]:
    """clean on ten times --rows"""
    once = bench.cleaned or bench.watch.command("clean", bench.use_large(bench.rows), "-o", "out.csv")
    tenfold = bench.watch.command("clean", bench.use_large(10 * bench.rows), "-o", "out.csv")
    yield Target(f"{10 * bench.rows:,} rows: times a tenth of them", tenfold.seconds / once.seconds, 11)
    yield Target(f"{10 * bench.rows:,} rows: GB", tenfold.peak / 1024, 2)


def extremes(bench: Bench) -> None:
    """Long texts, and one value nearly everywhere"""
    bench.clean_shape("long_text")
    bench.clean_shape("constant")


def commands(bench: Bench) -> None:
    """The other verbs, on hospital and on --rows rows"""
    watch = bench.watch
    watch.use("hospital", bench.hospital)
    watch.command("--help")
    verbs(watch, bench.hospital.with_name("constraints.txt"))
    bench.use_large(bench.rows)
    (watch.folder / "rules.txt").write_text("carrier -> airline\ndest -> dest_name\nmonth <= 12\n")
    verbs(watch, watch.folder / "rules.txt")


def verbs(watch: Stopwatch, rules: Path) -> None:
    table = watch.table
    watch.command("fit", table, "-o", "model")
    watch.command("check", table, "--findings", "found.csv", "--report", "report.html", allow=1)
    watch.command("apply", table, "found.csv", "-o", "applied.csv")
    watch.command("undo", "applied.csv", "found.csv", "-o", "undone.csv")
    watch.command("sample", table, "-o", "labels.csv")
    watch.command("clean", table, "-o", "again.csv", "--labels", "labels.csv")
    watch.command("rules", table)
    watch.command("clean", table, "-o", "again.csv", "--rules", rules, name="cellmend clean --rules")
    watch.python("cellmend.clean(frame).table", FRAME)
    watch.python("cellmend.sample(frame)", FRAME)
    watch.python('cellmend.load("model")')


def formats(bench: Bench) -> None:
    """Parquet, JSON Lines, SQLite and pandas, on a twentieth of --rows"""
    watch, table = bench.watch, bench.use_large(bench.rows // 20)
    watch.call([sys.executable, "-c", f"import cellmend, polars as pl\ntable = {str(table)!r}\n{FRAME}{CONVERT}"])
    watch.command("clean", table, "-o", "out.csv")
    for suffix in ("parquet", "jsonl"):
        watch.command("clean", f"table.{suffix}", "-o", f"out.{suffix}")
    watch.command("clean", "table.db", "--table", "cells", "-o", "out.csv")
    watch.python("cellmend.clean(pandas).table", f"{FRAME}pandas = frame.to_pandas()")


def neural(bench: Bench) -> None:
    """The two networks on hospital"""
    bench.watch.use("hospital", bench.hospital)
    for name in ("holodetect", "deeprepair"):
        bench.watch.command("fit", bench.hospital, "--model", name, "-o", f"{name}.cellmend")
        bench.watch.command("clean", bench.hospital, "--model", f"{name}.cellmend", "-o", "out.csv")


def ml(bench: Bench) -> None:
    """BoostClean and Cleaner, on a small and a large task"""
    for name, target in (("titanic", "survived"), ("census", "income")):
        bench.watch.use(name, bench.data / f"tasks/{name}.csv")
        bench.watch.command("boost", bench.watch.table, "--target", target)
        bench.watch.python("Cleaner().fit_transform(frame)", f"from cellmend.ml import Cleaner\n{FRAME}")


def spark(bench: Bench) -> None:
    """Half of --rows on one local Spark core"""
    table = bench.use_large(bench.rows // 2)
    print(bench.watch.call([sys.executable, HERE / "spark_costs.py", table]), end="")


def review(bench: Bench) -> None:
    """Clicks on the review page, in a browser"""
    print("\n" + bench.watch.call([sys.executable, HERE / "review_speed.py", bench.data]), end="")


MAIN = (large, workbook, shapes, small, answer, growth)
PARTS: dict[str, Callable[[Bench], Iterator[Target] | None]] = {
    part.__name__: part
    for part in (*MAIN, huge, extremes, commands, classics, peer, formats, neural, ml, spark, review)
}


def main() -> None:
    listed = "parts:\n" + "\n".join(f"  {name:10}{part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listed, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds pairs/, tasks/ and real/")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=[part.__name__ for part in MAIN], metavar="PART")
    parser.add_argument("--skip", nargs="+", choices=PARTS, default=[], metavar="PART")
    parser.add_argument("--rows", type=int, default=MILLION, help="of the large table; the targets are for a million")
    parser.add_argument("--peer", default="uv run", help="the command that runs peer_raha.py in its own environment")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="cellmend-speed-") as folder:
        bench = Bench(Stopwatch(Path(folder)), args.data.resolve(), args.rows, shlex.split(args.peer))
        chosen = [part for name, part in PARTS.items() if name in args.parts and name not in args.skip]
        targets = [target for part in chosen for target in part(bench) or ()]
    if targets:
        print(f"\n{'Targets':56}{'figure':>9}{'floor':>8}{'goal':>9}", *targets, sep="\n")
    if args.json:
        figures = {"timings": list(map(asdict, bench.watch.timings)), "targets": list(map(asdict, targets))}
        args.json.write_text(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
