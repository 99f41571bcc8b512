"""Input past a limit, and faults part-way. These run the real program, as what they test ends or cripples a process."""

import bz2
import gzip
import lzma
import signal
import subprocess
import sys
import zipfile

import openpyxl
import pytest

import cellmend
from cellmend.errors import InputError
from cellmend.sources import limits
from tests.orders import HEADER, orders, save

MEGABYTE = b"x" * limits.MEGABYTE
MEMORY_CAP = 1 << 30


def python(script, *arguments, folder):
    return subprocess.run([sys.executable, "-c", script, *arguments], cwd=folder, capture_output=True, text=True)


def wide(path):
    path.write_text(",".join(map(str, range(limits.MAX_COLUMNS + 1))) + "\n")


def long_cell(path):
    path.write_bytes(b"a,b\n1,2\n3,4\n5," + MEGABYTE * 17 + b"\n")


def packed(start, piece, codec=gzip):
    return lambda path: path.write_bytes(codec.compress(start) + codec.compress(piece) * 4000)


def swollen_zip(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("rows.csv", "w") as table:
        table.writelines([b"x,y\n" * (1 << 18)] * 200)


def swollen_workbook(path):
    save(path, HEADER, orders())
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/more.xml", "w") as part:
        part.writelines([MEGABYTE] * 160)


def far_cell(reference):
    def write(path):
        book = openpyxl.Workbook()
        book.active["A1"] = book.active[reference] = "x"
        book.save(path)

    return write


OVERSIZED = {
    "wide.csv": wide,
    "cell.csv": long_cell,
    "line.csv.gz": packed(b"a,b\n", MEGABYTE),
    "quote.csv.gz": packed(b'a,b\n1,"', b"x\n" * (1 << 19)),
    "rows.csv.gz": packed(b"a,b\n", b"x,y\n" * (1 << 18)),
    "line.jsonl.gz": packed(b'{"a": "', MEGABYTE),
    "line.csv.bz2": packed(b"a,b\n", MEGABYTE, bz2),
    "line.csv.xz": packed(b"a,b\n", MEGABYTE, lzma),
    "swollen.zip": swollen_zip,
    "object.json": lambda path: path.write_bytes(b'[{"a": "' + MEGABYTE * 65),
    "swollen.xlsx": swollen_workbook,
    "far.xlsx": far_cell("XFD5000"),
    "farthest.xlsx": far_cell("XFD1048576"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize("name", OVERSIZED)
def test_input_past_a_limit_is_refused_in_little_memory(tmp_path, name):
    OVERSIZED[name](tmp_path / name)
    script = """
import re, sys
from cellmend.cli import main
print(main(sys.argv[1:]), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    ended = python(script, "clean", name, folder=tmp_path)
    status, kilobytes = map(int, ended.stdout.split())
    assert status == 2 and "limit" in ended.stderr and ended.stderr.count("\n") == 1
    assert kilobytes * 1024 < MEMORY_CAP


def test_a_full_disk_leaves_the_earlier_output_whole(tmp_path, orders_csv):
    (tmp_path / "out.csv").write_text("earlier")
    script = """
import resource, sys
from cellmend.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
sys.exit(main(sys.argv[1:]))
"""
    ended = python(script, "clean", "orders.csv", "-o", "out.csv", folder=tmp_path)
    assert ended.returncode == 2 and "out.csv cannot be written" in ended.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["orders.csv", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_a_kill_while_writing_leaves_the_earlier_output_whole(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    script = """
import os, signal
from cellmend.sources import output
with output("out.csv") as stream:
    stream.write(b"half" * 100_000)
    os.kill(os.getpid(), signal.SIGKILL)
"""
    assert python(script, folder=tmp_path).returncode == -signal.SIGKILL
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_a_file_that_changes_after_it_was_read_is_not_spliced(tmp_path, orders_csv):
    result = cellmend.clean(orders_csv)
    save(orders_csv, HEADER, orders()[1:])
    with pytest.raises(InputError, match="changed while"):
        result.write(tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
