import io
import random
from datetime import UTC, datetime
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import cellmend
from cellmend.errors import InputError
from cellmend.sources import open_table, write_table
from cellmend.sources.frames.parquet_chunks import ChunkWriter, read_footer
from cellmend.sources.frames.parquet_columns import only_chunk
from cellmend.sources.frames.thrift import decode
from tests.orders import HEADER, cells, edits, orders

MOMENT = datetime(2024, 3, 4, 12, tzinfo=UTC)


def test_parquet_keeps_its_schema_metadata_compression_and_nested_values(tmp_path):
    def table(typos):
        _, codes, depots, *_ = zip(*orders(typos), strict=True)
        fields = [
            pa.field("code", pa.string(), False),
            ("depot", pa.dictionary(pa.int8(), pa.string())),
            ("tags", pa.map_(pa.string(), pa.int16())),
        ]
        columns = [codes, depots, [{"a": row} for row in range(200)], [MOMENT] * 200]
        return pa.table(columns, schema=pa.schema([*fields, ("at", pa.timestamp("ms", "UTC"))], {"origin": "ledger"}))

    pq.write_table(table(typos=True), tmp_path / "in.parquet", compression="zstd", row_group_size=64)
    result = cellmend.clean(tmp_path / "in.parquet")
    result.write(tmp_path / "out.parquet")
    assert pq.read_schema(tmp_path / "out.parquet").equals(pq.read_schema(tmp_path / "in.parquet"), check_metadata=True)
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == table(typos=False).to_pylist()
    assert pq.read_metadata(tmp_path / "out.parquet").row_group(0).column(0).compression == "ZSTD"
    assert result.table["depot"].n_unique() == 3 and "'tags'" in result.notes[0]


def mended(path):
    write_table(open_table(path), edits((0, 0, "new")), path.with_stem("out"))
    return path.with_stem("out")


@pytest.mark.parametrize(
    ("moments", "unit"),
    [([datetime(9999, 12, 31), datetime(1, 1, 1)], "us"), ([1_700_000_000_123_456_789, None], "ns")],
    ids=["far off", "nanoseconds"],
)
def test_sparks_int96_times_come_through_exactly(tmp_path, moments, unit):
    table = pa.table({"name": ["a", "b"], "until": pa.array(moments, pa.timestamp(unit))})
    pq.write_table(table, tmp_path / "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    written = pq.ParquetFile(mended(tmp_path / "in.parquet"), coerce_int96_timestamp_unit=unit)
    assert written.read()["until"] == table["until"] and written.schema.column(1).physical_type == "INT96"


@pytest.mark.parametrize("options", [{}, {"store_decimal_as_integer": True, "use_compliant_nested_type": False}])
def test_the_physical_schema_is_kept(tmp_path, options):
    pq.write_table(
        pa.table({"name": ["a"], "fee": [Decimal("1.5")], "sizes": [[1]]}), tmp_path / "in.parquet", **options
    )
    assert pq.ParquetFile(mended(tmp_path / "in.parquet")).schema.equals(pq.ParquetFile(tmp_path / "in.parquet").schema)


def test_metadata_outside_the_arrow_schema_is_kept(tmp_path):
    pl.DataFrame({"name": ["a"]}).write_parquet(tmp_path / "in.parquet", metadata={"owner": "Ana"})
    assert pl.read_parquet_metadata(mended(tmp_path / "in.parquet"))["owner"] == "Ana"


def test_undo_tells_nan_from_null(tmp_path):
    pq.write_table(pa.table({"id": [1, 2, 3], "share": [None, float("nan"), 0.5]}), tmp_path / "in.parquet")
    result = cellmend.clean(tmp_path / "in.parquet", {0: {"share": 0.25}, 1: {"share": 0.75}})
    result.write(tmp_path / "out.parquet")
    result.write_findings(tmp_path / "findings.csv")
    assert cellmend.undo(tmp_path / "out.parquet", tmp_path / "findings.csv", tmp_path / "back.parquet") == 2
    assert repr(pq.read_table(tmp_path / "back.parquet")["share"].to_pylist()) == "[None, nan, 0.5]"


def chunks(path):
    """The bytes and the codec of each column chunk, by row group and column."""
    data, metadata, found = path.read_bytes(), pq.read_metadata(path), {}
    for group in range(metadata.num_row_groups):
        for column in map(metadata.row_group(group).column, range(metadata.num_columns)):
            start = column.dictionary_page_offset or column.data_page_offset
            found[group, column.path_in_schema] = data[start : start + column.total_compressed_size], column.compression
    return found


def test_types_that_arrow_lacks_are_kept_and_the_others_can_all_be_repaired(tmp_path):
    plain = {
        "TIMETZ": ("10:00:00+00", "11:30:00"),
        "DECIMAL(4, 1)": ("1.5", "-2.5"),
        "DECIMAL(12, 1)": ("1.5", "-2.5"),
        "DECIMAL(22, 1)": ("1.5", "-2.5"),
        "UTINYINT": ("1", "255"),
        "UBIGINT": ("1", "18446744073709551615"),
        "FLOAT": ("1.5", "0.1"),
        "BOOLEAN": ("true", "false"),
        "DATE": ("2024-03-04", "9999-12-31"),
        "TIMESTAMP_MS": ("2024-03-04 10:00:00", "2024-03-05 10:00:00.250"),
        "TIMESTAMP_NS": ("2024-03-04 10:00:00", "2024-03-05 10:00:00.123456789"),
    }
    kept = (
        "interval '1 month 2 days' span, {'a': [1]}::variant free, 'POINT(1 2)'::geometry spot, {'b': 1, 'c': [2]} two"
    )

    def table(state):
        return f"select {kept}, " + ", ".join(f"'{pair[state]}'::{kind} \"{kind}\"" for kind, pair in plain.items())

    path, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    with duckdb.connect() as link:
        link.execute(f"set timezone = 'UTC'; copy ({table(0)}) to '{path}'")
        link.execute(f"copy ({table(1)}) to '{tmp_path}/right' (format parquet)")
        cellmend.clean(path, {0: {kind: new for kind, (_, new) in plain.items()}}).write(out)
        for query in (
            "select columns(*)::text from read_parquet(?)",
            "select * exclude file_name from parquet_schema(?)",
        ):
            assert link.execute(query, [str(out)]).fetchall() == link.execute(query, [f"{tmp_path}/right"]).fetchall()


@pytest.mark.parametrize("column", [0, 1])
def test_one_int96_column_leaves_the_other_times_as_they_are(tmp_path, column):
    far, path, out = datetime(9999, 12, 31), tmp_path / "in.parquet", tmp_path / "out.parquet"
    old, new = io.BytesIO(), io.BytesIO()  # Spark mixes the two in one file, and Arrow cannot.
    pq.write_table(pa.table({"old": [far] * 2}), old, use_deprecated_int96_timestamps=True, store_schema=False)
    pq.write_table(pa.table({"new": [far] * 2}), new, store_schema=False)
    footer = read_footer(old)
    footer.items(2)[0].values[5] += 1
    for field in (2, 7):
        footer.items(field).append(read_footer(new).items(field)[-1])
    with path.open("wb") as stream:
        writer = ChunkWriter(stream)
        writer.add_group(footer.items(4)[0], [only_chunk(old), only_chunk(new)], set())
        writer.finish(footer)

    write_table(open_table(path), edits((0, column, "0001-01-01 10:00:00")), out)
    written = pq.ParquetFile(out, coerce_int96_timestamp_unit="us")
    assert written.read()[column].to_pylist() == [datetime(1, 1, 1, 10), far]
    assert [each.physical_type for each in written.schema] == ["INT96", "INT64"]
    assert pd.read_parquet(out)["new"][1] == far


@pytest.mark.parametrize("seed", range(4))
def test_only_the_chunks_with_a_repair_change_and_indexes_still_find_rows(tmp_path, seed):
    rng, path, out = random.Random(seed), tmp_path / "in.parquet", tmp_path / "out.parquet"
    table = {"key": list(range(300)), "tags": [{"a": 1, "b": [2]}] * 300, "name": [f"n{row:03}" for row in range(300)]}
    pq.write_table(
        pa.table(table),
        path,
        row_group_size=100,
        compression={"key": "gzip", "name": rng.choice(["zstd", "lz4", "brotli", "none"])},
        sorting_columns=[pq.SortingColumn(0), pq.SortingColumn(3)],
        use_dictionary=seed % 2 == 0,
        data_page_version=rng.choice(["1.0", "2.0"]),
        write_page_index=True,
        write_page_checksum=True,
    )
    write_table(open_table(path), edits(), out)
    assert out.read_bytes() == path.read_bytes()

    table["name"][row := rng.randrange(100, 200)] = new = "z" * rng.randrange(1, 500)
    write_table(open_table(path), edits((row, 2, new)), out)
    before, after, metadata = chunks(path), chunks(out), pq.read_metadata(out)
    assert [key for key in before if before[key] != after[key]] == [(1, "name")]
    assert before[1, "name"][1] == after[1, "name"][1]
    assert [len(metadata.row_group(group).sorting_columns) for group in range(3)] == [2, 1, 2]
    assert pq.read_table(out, page_checksum_verification=True).to_pydict() == table
    assert pl.scan_parquet(out).filter(name=new).collect()["key"].to_list() == [row]
    with out.open("rb") as stream:
        for group in read_footer(stream).items(4):
            for chunk in (chunk.values for chunk in group.items(1)):
                assert decode(out.read_bytes(), chunk[4])[0].items(1)[0].values[1] == chunk[3].values[9]


def test_bloom_filters_are_kept_but_for_a_repaired_chunks(tmp_path):
    path, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    with duckdb.connect() as link:
        link.execute(f"copy (select 'a' || range % 9 as a, 'b' || range % 9 as b from range(900)) to '{path}'")
        write_table(open_table(path), edits((5, 0, "a5 and more")), out)
        assert link.execute(f"select b from '{out}' where a = 'a5 and more' and b = 'b5'").fetchall() == [("b5",)]
        probe = f"select bloom_filter_excludes from parquet_bloom_probe('{out}', 'b', ?)"
        assert [link.execute(probe, [value]).fetchone() for value in ("b5", "b55")] == [(False,), (True,)]


def test_a_stored_pandas_index_is_not_repaired(tmp_path):
    frame = pd.DataFrame(orders(), columns=HEADER)
    frame.set_index(frame["depot"].rename("home")).to_parquet(tmp_path / "in.parquet")
    result = cellmend.clean(tmp_path / "in.parquet")
    result.write(tmp_path / "out.parquet")
    assert "home" not in result.findings["column"]
    assert pd.read_parquet(tmp_path / "out.parquet").index.to_list() == frame["depot"].to_list()
    assert result.scan.source.locks(edits((0, 5, "x"))) == ["the column is a stored pandas index"]


def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path):
    rng, path, refused = random.Random(0), tmp_path / "in.parquet", 0
    pq.write_table(pa.table({"name": ["a", "b"], "size": [1, 2]}), path, write_page_index=True, store_schema=False)
    whole = path.read_bytes()
    for _ in range(200):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            if cells(scan := open_table(path)) and not scan.source.locks(edits((0, 0, "c")))[0]:
                write_table(scan, edits((0, 0, "c")), tmp_path / "out.parquet")
        except InputError as error:
            refused += "\n" not in str(error)
    assert refused
