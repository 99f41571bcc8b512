import polars as pl
import pytest

from cellmend.errors import InputError
from cellmend.table import Spill


def test_frames_come_back_whole_from_memory_and_from_the_disk():
    frames = [pl.DataFrame({"text": [None, "", "é" * size], "size": size}) for size in range(0, 600, 50)]
    spill = Spill(held_bytes=1000)
    for place, frame in enumerate(frames):
        assert spill.put(frame) == place and spill[place // 2].equals(frames[place // 2])
    assert all(kept.equals(frame) for kept, frame in zip(spill, frames, strict=True))


def test_a_temporary_folder_that_cannot_be_written_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(InputError, match="TMPDIR"):
        Spill(held_bytes=0).put(pl.DataFrame({"a": [1]}))
