"""Run a command or some Python in a process of its own, and print its time and peak memory.

This module imports nothing heavy: a child's peak memory starts from its parent's.
"""

import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

COPY = """
with open(table, newline="", encoding="utf-8") as source, open("copy.csv", "w", newline="", encoding="utf-8") as copy:
    csv.writer(copy).writerows(csv.reader(source))
"""
# The time is the median of the repeats, and leaves out imports and setup.
TIMED = """
import statistics, timeit
{setup}
times = timeit.repeat({statement!r}, "import gc; gc.enable()", number=1, repeat={repeat}, globals=globals())
print(statistics.median(times))
"""


@dataclass(frozen=True)
class Timing:
    """`cpu` and `peak`, in MB, are those of the whole process. The peak is that of its largest, if it has children."""

    section: str
    name: str
    seconds: float
    cpu: float
    peak: float
    copies: float | None


@dataclass
class Stopwatch:
    """Commands run in `folder`. `copy` is the seconds that a copy of the table in use takes."""

    folder: Path
    section: str = ""
    table: Path = Path()
    copy: float | None = None
    timings: list[Timing] = field(default_factory=list)
    copied: dict[Path, float] = field(default_factory=dict)

    def use(self, title: str, table: Path) -> None:
        """Start a section. Its ratios are to reading and writing this table with the csv module."""
        self.section, self.table = title, table
        self.copy = self.copy_of(table)
        print(f"\n{f'{title}: a copy takes {self.copy:.3f} s':56}{'seconds':>9}{'CPU':>8}{'peak MB':>9}{'copies':>9}")

    def copy_of(self, table: Path) -> float:
        """The seconds that a copy takes, timed once for each table."""
        if table not in self.copied:
            repeat = 1 if table.stat().st_size > 1e9 else 3
            self.copied[table] = float(self.call(self._timed(f"import csv\ntable = {str(table)!r}", COPY, repeat)))
        return self.copied[table]

    def call(self, command: list[object]) -> str:
        """Run something that is not timed."""
        return self._run(command)[0]

    def command(self, *arguments: object, name: str = "", allow: int = 0) -> Timing:
        """Time the whole process of `cellmend ARGUMENTS`, which may exit with the status `allow`."""
        name = name or " ".join(["cellmend", *(str(each) for each in arguments if each != self.table)])
        _, *used = self._run([sys.executable, "-m", "cellmend", *arguments], allow)
        return self.record(name, *used)

    def python(self, statement: str, setup: str = "", *, name: str = "", repeat: int = 1) -> Timing:
        """Time a statement, to which `cellmend`, `pl` and the path `table` are known."""
        setup = f"import cellmend, cellmend.api, polars as pl\n{setup}"
        printed, _, cpu, peak = self._run(self._timed(setup, statement, repeat))
        return self.record(name or statement, float(printed.split()[-1]), cpu, peak)

    def process(self, command: list[object]) -> tuple[float, float]:
        """The CPU time and peak memory of a command that times itself."""
        return self._run(command)[2:]

    def record(self, name: str, seconds: float, cpu: float, peak: float) -> Timing:
        timing = Timing(self.section, name, seconds, cpu, peak, seconds / self.copy if self.copy else None)
        copies = f"{timing.copies:9.1f}" if timing.copies else ""
        print(f"{name[:55]:56}{seconds:9.3f}{cpu:8.1f}{peak:9.0f}{copies}", flush=True)
        self.timings.append(timing)
        return timing

    def _timed(self, setup: str, statement: str, repeat: int) -> list[object]:
        setup = f"table = {str(self.table)!r}\n{setup}"
        return [sys.executable, "-c", TIMED.format(setup=setup, statement=statement, repeat=repeat)]

    def _run(self, command: list[object], allow: int = 0) -> tuple[str, float, float, float]:
        out, errors = self.folder / "stdout.txt", self.folder / "stderr.txt"
        with out.open("w") as stdout, errors.open("w") as stderr:
            start = time.perf_counter()
            child = subprocess.Popen(list(map(str, command)), cwd=self.folder, stdout=stdout, stderr=stderr)
            _, status, used = os.wait4(child.pid, 0)
            seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, allow):
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read_text()[-3000:]}")
        peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return out.read_text(), seconds, used.ru_utime + used.ru_stime, peak
