"""Time every feature through the command line and Python, with peak memory, beside a plain copy and the peer.

    python benchmarks/speed.py DATA                          # everything; the peer alone takes minutes
    python benchmarks/speed.py DATA --parts small large      # some parts
    python benchmarks/speed.py DATA --rows 20000 --skip peer # a quick look

A "copy" is reading and writing the same file with the csv module, in the same run. A command is timed as a whole
process, and a line of Python without its imports. The run ends with the figures that have targets.
"""

import argparse
import json
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from stopwatch import Stopwatch, Timing

HERE = Path(__file__).resolve().parent
CLASSICS = ("hospital", "flights", "beers", "rayyan")
MILLION = 1_000_000
FRAME = "frame = pl.read_csv(table, infer_schema=False)\n"
ACCURACY = """
import sys, polars as pl
dirty, clean, out = (pl.read_csv(path, infer_schema=False).fill_null("") for path in sys.argv[1:])
cells = lambda masks: sum(mask.sum() for mask in masks)
fixed = cells((o != d) & (o == c) for d, c, o in zip(dirty, clean, out))
print(100 * fixed / max(cells(out != dirty), 1), 100 * fixed / cells(clean != dirty))
"""
CONVERT = """
import sqlite3
frame.write_parquet("table.parquet"), frame.write_ndjson("table.jsonl"), cellmend.clean(frame).write("table.xlsx")
frame.to_pandas().to_sql("cells", sqlite3.connect("table.db"), index=False, if_exists="replace")
"""


@dataclass(frozen=True)
class Target:
    """More is better if the goal is above the floor."""

    name: str
    figure: float
    floor: float
    goal: float

    def __str__(self) -> str:
        sign = 1 if self.goal > self.floor else -1
        met = sum(sign * self.figure >= sign * bound for bound in (self.floor, self.goal))
        verdict = ("misses the floor", "meets the floor", "meets the goal")[met]
        return f"{self.name:56}{self.figure:9.2f}{self.floor:8g}{self.goal:9g}  {verdict}"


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

    def use_large(self, rows: int) -> Path:
        folder = self.watch.folder / f"large-{rows}"
        if not folder.exists():
            self.watch.call([sys.executable, HERE / "make_large.py", self.data, rows, folder])
        self.watch.use(f"{rows:,} rows", folder / "dirty.csv")
        return folder / "dirty.csv"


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


def commands(watch: Stopwatch, rules: Path) -> tuple[Timing, Timing, Timing]:
    """Every verb on the table in use. Returns the times of a plain clean, of a replay, and of 100 rows."""
    table = watch.table
    cleaned = watch.command("clean", table, "-o", "out.csv")
    watch.command("fit", table, "-o", "model")
    replayed = watch.command("clean", table, "-o", "again.csv", "--model", "model")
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
    # Each repeat is of rows that the model has not been asked about, so that no cache can answer for it.
    setup = 'model, parts = cellmend.load("model"), pl.read_csv(table, infer_schema=False, n_rows=900).iter_slices(100)'
    few = watch.python("cellmend.clean(next(parts), model=model).table", setup, name="100 rows, loaded model", repeat=9)
    return cleaned, replayed, few


def small(bench: Bench) -> Iterator[Target]:
    """Every command on hospital"""
    bench.watch.use("hospital", bench.hospital)
    bench.watch.command("--help")
    cleaned, _, few = commands(bench.watch, bench.hospital.with_name("constraints.txt"))
    yield Target("clean on hospital, whole process: seconds", cleaned.seconds, 3, 1)
    yield Target("100 rows through hospital's model: ms", 1000 * few.seconds, 200, 30)


def large(bench: Bench) -> Iterator[Target]:
    """Every command on --rows rows"""
    watch, table, size = bench.watch, bench.use_large(bench.rows), f"{bench.rows:,} rows"
    (watch.folder / "rules.txt").write_text("carrier -> airline\ndest -> dest_name\nmonth <= 12\n")
    bench.cleaned, replayed, few = commands(watch, watch.folder / "rules.txt")
    printed = watch.call([sys.executable, "-c", ACCURACY, table, table.with_name("clean.csv"), "out.csv"])
    right, fixed = map(float, printed.split())
    yield Target(f"clean, {size}: copies", bench.cleaned.copies, 12, 5)
    yield Target(f"clean, {size}: GB", bench.cleaned.peak / 1024, 2, 1)
    yield Target(f"clean, {size}, saved model: copies", replayed.copies, 6, 2)
    yield Target(f"clean, {size}: % of changes right", right, 97, 99)
    yield Target(f"clean, {size}: % of errors fixed", fixed, 40, 65)
    yield Target("100 rows through that model: ms", 1000 * few.seconds, 200, 30)


def huge(bench: Bench) -> Iterator[Target]:
    """clean on ten times --rows"""
    once = bench.cleaned or bench.watch.command("clean", bench.use_large(bench.rows), "-o", "out.csv")
    tenfold = bench.watch.command("clean", bench.use_large(10 * bench.rows), "-o", "out.csv")
    yield Target(f"clean, {10 * bench.rows:,} rows: times a tenth of them", tenfold.seconds / once.seconds, 12, 10)
    yield Target(f"clean, {10 * bench.rows:,} rows: GB", tenfold.peak / 1024, 4, 2)


def shapes(bench: Bench) -> None:
    """500 columns, a million distinct strings, long text, and one value nearly everywhere"""
    bench.watch.call([sys.executable, HERE / "shapes.py", "shapes", "--scale", bench.rows / MILLION])
    for table in sorted((bench.watch.folder / "shapes").iterdir()):
        bench.watch.use(table.stem, table)
        bench.watch.command("clean", table, "-o", "out.csv")


def formats(bench: Bench) -> None:
    """Parquet, JSON Lines, Excel, SQLite and pandas, on a twentieth of --rows"""
    watch, table = bench.watch, bench.use_large(bench.rows // 20)
    watch.call([sys.executable, "-c", f"import cellmend, polars as pl\ntable = {str(table)!r}\n{FRAME}{CONVERT}"])
    watch.command("clean", table, "-o", "out.csv")
    for suffix in ("parquet", "jsonl", "xlsx"):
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


PARTS: dict[str, Callable[[Bench], Iterator[Target] | None]] = {
    part.__name__: part for part in (classics, peer, small, large, huge, shapes, formats, neural, ml, spark, review)
}


def main() -> None:
    listed = "parts:\n" + "\n".join(f"  {name:10}{part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listed, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds pairs/, tasks/ and real/")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART")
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
