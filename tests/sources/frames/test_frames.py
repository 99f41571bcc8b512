from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal

import cellmend
from cellmend.sources import open_table
from tests.orders import HEADER, cells, orders

BIG = 2**62 + 1
MOMENT = datetime(2024, 3, 4, 12, tzinfo=UTC)


def labelled(frame, truths):
    """Clean by these labels for row 0 alone."""
    return cellmend.clean(frame, {0: truths}, min_probability=0.999999, min_confidence=1)


def awkward_pandas():
    columns = {
        0: pd.array([BIG, None, 3], "Int64"),
        ("a", 1): pd.Categorical(["low", "high", None], ["low", "high", "unused"], ordered=True),
        "when": pd.to_datetime([MOMENT, None, MOMENT]).tz_convert("Europe/Paris"),
        "small": np.array([1, 2, 3], np.int8),
        "narrow": np.array([0.1, np.nan, 2], np.float32),
        "mixed": [1, "one", 1.0],
        "nested": [[1], {"a": 2}, None],
        "text": pd.array(["a", None, ""], "string"),
        "flag": [True, False, True],
        "wait": pd.to_timedelta([1, 2, None], "h"),
        "day": pd.to_datetime(["2024-01-02", None, "2024-01-04"]),
        "month": pd.period_range("2024-01", periods=3, freq="M"),
        "arrow": pd.array([1.5, None, 2.5], "double[pyarrow]"),
    }
    frame = pd.DataFrame(columns)
    frame.index = pd.MultiIndex.from_tuples([("x", 1), ("x", 1), ("y", 0)], names=["group", None])
    frame.attrs["source"] = "ledger"
    return frame


def test_pandas_keeps_its_types_index_and_labels_and_the_callers_frame_is_untouched():
    frame, expected = awkward_pandas(), awkward_pandas()
    truths = {
        0: BIG + 2,
        ("a", 1): "high",
        "when": MOMENT + timedelta(days=1),
        "small": 9,
        "narrow": 0.25,
        "text": None,
    }
    truths |= {"flag": False, "day": pd.Timestamp("2024-02-01"), "arrow": 0.1, "wait": pd.Timedelta(hours=5)}
    for name, truth in truths.items():
        expected.iloc[0, list(frame.columns).index(name)] = truth
    table = labelled(frame, truths).table
    pd.testing.assert_frame_equal(table, expected)
    pd.testing.assert_frame_equal(frame, awkward_pandas())
    assert table.attrs == frame.attrs


@pytest.mark.parametrize(
    "truths",
    [
        {0: "1.5"},
        {("a", 1): "new"},
        {"when": "2024-03-04 12:00"},
        {"small": 300},
        {"small": ""},
        {"narrow": "0.123456789"},
        {"flag": "maybe"},
        {"day": "03/04/2024"},
    ],
)
def test_pandas_does_not_apply_what_a_type_cannot_hold(truths):
    result = labelled(awkward_pandas(), truths)
    assert result.findings["applied"].to_list() == [False]
    pd.testing.assert_frame_equal(result.table, awkward_pandas())


def test_pandas_columns_with_one_name_are_told_apart():
    frame = pd.DataFrame(orders(), columns=["a", "a", "a", "b", "c"])
    pd.testing.assert_frame_equal(cellmend.clean(frame).table, pd.DataFrame(orders(typos=False), columns=frame.columns))


def test_a_label_confirms_a_cell_however_its_number_is_spelt():
    assert labelled(
        pd.DataFrame({"share": [5.0, 1.5], "count": [3, 4]}), {"share": 5, "count": 3.0}
    ).findings.is_empty()


TYPED = {  # A column's type and values, a value that it holds, and text that it does not.
    "big": (pl.Int64, [BIG, None], BIG + 2, "1.5"),
    "*": (pl.UInt8, [1, 2], 7, "300"),
    "narrow": (pl.Float32, [0.1, float("nan")], 0.25, "0.123456789"),
    "price": (pl.Decimal(6, 2), [Decimal("1.50"), None], Decimal("2.25"), "2.255"),
    "level": (pl.Enum(["low", "high"]), ["low", None], "high", "new"),
    "when": (pl.Datetime("ms", "Asia/Tokyo"), [MOMENT, None], "2024-03-05 21:00:00+09:00", "2024-03-05 21:00:00"),
    "day": (pl.Date, [date(2024, 1, 2), None], date(2024, 2, 1), "24-02-01"),
    "clock": (pl.Time, [time(1, 2), None], time(3, 4, 5), "noon"),
    "": (pl.Boolean, [True, None], False, "maybe"),
}


def typed_polars(mended=False):
    columns = [pl.Series(values, dtype=dtype) for dtype, values, _, _ in TYPED.values()]
    if mended:
        held = [MOMENT + timedelta(days=1) if name == "when" else spec[2] for name, spec in TYPED.items()]
        columns = [pl.Series([new, column[1]], dtype=column.dtype) for new, column in zip(held, columns, strict=True)]
    columns += [pl.Series([[1], []]), pl.Series([b"\xff", None]), pl.Series(["a", "b"], dtype=pl.Categorical)]
    frame = pl.DataFrame({str(position): column for position, column in enumerate(columns)})
    frame.columns = [*TYPED, "list", "bytes", "kind"]
    return frame


@pytest.mark.parametrize("convert", [pl.DataFrame.clone, pl.DataFrame.to_arrow], ids=["polars", "arrow"])
def test_typed_columns_take_values_that_fit_and_no_others(convert):
    frame = convert(typed_polars())
    mended = labelled(frame, {name: spec[2] for name, spec in TYPED.items()}).table
    refused = labelled(frame, {name: spec[3] for name, spec in TYPED.items()})
    assert type(mended) is type(frame) and mended.schema == frame.schema
    assert refused.findings["applied"].to_list() == [False] * len(TYPED)
    for table, expected in (
        (mended, typed_polars(mended=True)),
        (refused.table, typed_polars()),
        (frame, typed_polars()),
    ):
        columns = zip(table.columns if isinstance(table, pa.Table) else table, expected, strict=True)
        assert all(repr(pl.Series(got).to_list()) == repr(wanted.to_list()) for got, wanted in columns)


def test_a_lazy_frame_comes_back_lazy():
    table = cellmend.clean(pl.LazyFrame(orders(), HEADER, orient="row")).table
    assert_frame_equal(table, pl.LazyFrame(orders(typos=False), HEADER, orient="row"))


@pytest.mark.parametrize(
    ("values", "text"),
    [
        (pd.arrays.SparseArray([0, 2]), "2"),
        (pd.Series(["a", "b\ud800"], dtype=object), "b\\ud800"),
        (pa.array([MOMENT, MOMENT + timedelta(days=1)], pa.timestamp("s", "+05:30")), "2024-03-05 12:00:00+00:00"),
    ],
    ids=["sparse", "half a surrogate pair", "a zone at half past"],
)
def test_a_column_that_polars_could_not_hold_is_read_and_mended(values, text):
    frame = (pa.table if isinstance(values, pa.Array) else pd.DataFrame)({"odd": values})
    mended = labelled(frame, {"odd": text}).table
    assert cells(open_table(mended)) == [[text], [text]] and mended["odd"][1] == frame["odd"][1]


def test_an_endless_date_is_read_and_never_overwritten():
    frame = pl.DataFrame({"until": pl.Series([2**31 - 1, 0]).cast(pl.Date)})
    result = labelled(frame, {"until": "2024-01-01"})
    assert result.findings["applied"].to_list() == [False]
    assert cells(result.scan)[1] == ["1970-01-01"] and frame["until"].to_physical().to_list() == [2**31 - 1, 0]


def test_nanoseconds_are_not_dropped_from_a_suggestion():
    frame = pd.DataFrame({"at": pd.to_datetime(["2024-01-01 01:00", "2024-01-01 02:00"])})
    assert labelled(frame, {"at": "2024-01-01 03:00:00.000000002"}).findings["applied"].to_list() == [False]


def arrow_series(values, kind):
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values, kind)))


@pytest.mark.parametrize(
    "column",
    [arrow_series(["1", "2"], pa.string_view()), *(pd.Series(np.array([1, 2], kind)) for kind in (">i4", ">f8"))],
    ids=["string_view", "big-endian integers", "big-endian floats"],
)
def test_a_type_that_pandas_only_stores_is_repaired_and_kept(tmp_path, column):
    frame = pd.DataFrame({"size": column, "key": arrow_series([b"a", None], pa.binary_view())}).set_axis([5, 5])
    result = cellmend.clean(frame, {1: {"size": "7"}})
    result.write(tmp_path / "out.parquet")
    assert result.table["size"].dtype == column.dtype and list(map(int, result.table["size"].array)) == [1, 7]
    assert pl.read_parquet(tmp_path / "out.parquet").cast({"size": int}).rows() == [(1, b"a"), (7, None)]
