import bz2
import gzip
import lzma
import random
import zipfile

import pytest

import cellmend
from cellmend.errors import InputError
from cellmend.sources import open_table
from tests.orders import HEADER, REPAIRS, orders, read_csv, repairs, save

CODECS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("suffix", CODECS)
def test_a_packed_table_is_written_back_packed(cli, orders_csv, tmp_path, suffix):
    (tmp_path / f"in.csv{suffix}").write_bytes(CODECS[suffix].compress(orders_csv.read_bytes()))
    assert cli("clean", f"in.csv{suffix}").status == 0
    expected = save(tmp_path / "expected.csv", HEADER, orders(typos=False)).read_bytes()
    assert CODECS[suffix].decompress((tmp_path / f"in.cleaned.csv{suffix}").read_bytes()) == expected


@pytest.mark.parametrize("suffix", CODECS)
def test_a_damaged_later_stream_is_not_taken_for_the_end(tmp_path, suffix):
    first, second = (CODECS[suffix].compress(data) for data in (b"a,b\n1,2\n", random.Random(0).randbytes(400_000)))
    (tmp_path / f"in.csv{suffix}").write_bytes(first + b"?" + second[1:])
    with pytest.raises(InputError, match="damaged"):
        open_table(tmp_path / f"in.csv{suffix}")


def test_the_table_in_a_zip_is_written_unpacked_and_the_summary_says_so(cli, orders_csv, tmp_path):
    others = {"data/": "", "README.txt": "About", "__MACOSX/data/._may.csv": "\0", "data/map.png": "x"}
    zipped(tmp_path / "may.csv.zip", {"data/may.csv": orders_csv.read_bytes(), **others})
    assert "The output is .csv, as zip files are not written" in cli("clean", "may.csv.zip").out
    assert read_csv(tmp_path / "may.cleaned.csv") == [HEADER, *orders(typos=False)]


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet", ".xlsx"])
def test_a_zip_may_hold_a_table_of_any_format(tmp_path, suffix):
    table = save(tmp_path / f"in{suffix}", HEADER, orders())
    assert repairs(cellmend.clean(zipped(tmp_path / "in.zip", {table.name: table.read_bytes()}))) == REPAIRS


@pytest.mark.parametrize(
    ("members", "method", "words"),
    [
        ({}, zipfile.ZIP_STORED, "holds no table"),
        ({"a.csv": "a\n1\n", "b.csv": "b\n2\n"}, zipfile.ZIP_STORED, "2 files .*'a.csv', 'b.csv'"),
        ({"a.csv": "a\n1\n"}, zipfile.ZIP_BZIP2, "other than deflate"),
    ],
)
def test_a_zip_without_one_readable_table_is_refused(tmp_path, members, method, words):
    with pytest.raises(InputError, match=words):
        open_table(zipped(tmp_path / "in.zip", members, method))


@pytest.mark.parametrize("suffix", [*CODECS, ".zip"])
def test_damage_anywhere_is_refused_or_harmless(tmp_path, suffix):
    data, path, rng = b"a,b\n" + b"1,2\n3,4\n" * 20, tmp_path / f"in.csv{suffix}", random.Random(0)
    whole = zipped(path, {"in.csv": data}).read_bytes() if suffix == ".zip" else CODECS[suffix].compress(data)
    for at in range(10, len(whole)):
        for damaged in (whole[:at], whole[:at] + rng.randbytes(1) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                file = open_table(path).source.file
            except InputError:
                continue
            assert b"".join(file.pieces(100)) == data
