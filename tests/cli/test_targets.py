from pathlib import Path

import polars as pl
import pytest

from cellmend.cli.targets import beside, stand_in_note
from cellmend.errors import InputError
from cellmend.sources import Scan, Source, write_table
from cellmend.sources.source import Batch, StandIn
from tests.orders import edits


class Folder(Source):
    name, names, stand_in = "sales", ("id",), StandIn(".parquet", "a folder is written as one file")

    def __init__(self, folder: Path):
        self.folder = folder

    @property
    def path(self):
        return self.folder

    def batches(self):
        yield Batch.of([["1", "2"]])


def test_an_input_that_cannot_be_written_back_gets_another_format_and_a_line_that_says_so(tmp_path):
    scan = Scan(Folder(tmp_path / "sales"))
    target = beside(scan, "cleaned")
    write_table(scan, edits(), target)
    assert pl.read_parquet(tmp_path / "sales.cleaned.parquet")["id"].to_list() == ["1", "2"]
    assert stand_in_note(scan, target) == ["The output is .parquet, as a folder is written as one file."]
    assert stand_in_note(scan, "out.csv") == []


def test_nothing_is_written_into_a_folder_that_is_the_input(tmp_path):
    with pytest.raises(InputError, match="part of the input"):
        write_table(Scan(Folder(tmp_path)), edits(), tmp_path / "part-0.parquet")
