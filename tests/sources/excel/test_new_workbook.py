import subprocess
import sys
from datetime import UTC, date, datetime, time
from decimal import Decimal

import openpyxl
import polars as pl

from cellmend.sources.export import write_frames
from tests.orders import read_csv

KEPT = ["=1+1", " <a> ", 7, 0.1, True, datetime(2024, 3, 4, 9, 30), time(9, 30)]
AS_TEXT = [10**16 + 1, Decimal("0.1234567890123456"), date(1850, 7, 4), datetime(2024, 3, 4, tzinfo=UTC), float("inf")]


def test_values_keep_their_types_unless_a_cell_would_alter_them(tmp_path, libreoffice):
    frame = pl.DataFrame({str(at): [value, None] for at, value in enumerate(KEPT + AS_TEXT)})
    with (path := tmp_path / "out.xlsx").open("wb") as stream:
        write_frames([frame], path, stream)
    assert list(openpyxl.load_workbook(path).active.values)[1] == (*KEPT, *map(str, AS_TEXT))
    libreoffice("csv", path)
    assert read_csv(tmp_path / "out.csv")[1][:6] == ["=1+1", " <a> ", "7", "0.1", "TRUE", "2024-03-04 09:30:00"]


def test_a_full_disk_is_reported_in_one_line(tmp_path, orders_csv):
    script = """
import resource, sys
from cellmend.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
sys.exit(main(["clean", "orders.csv", "-o", "out.xlsx"]))
"""
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 2 and "out.xlsx cannot be written" in ended.stderr and ended.stderr.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["orders.csv"]
