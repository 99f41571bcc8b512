import json
from datetime import UTC, date, datetime, time
from decimal import Decimal

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cellmend
from cellmend.tableschema import Schema, TypedColumn
from cellmend.types import ColumnSample
from cellmend.types.numerals import Quantity
from tests.tableschema.players import players

TEXTS, VALUES = players()


def clean(source, **options):
    return cellmend.clean(source, disable=["statistics"], **options)


def test_the_command_writes_types_that_duckdb_reads(cli, tmp_path):
    TEXTS.write_csv(tmp_path / "players.csv")
    assert "stays text" not in cli("clean", "players.csv", "--typed").out
    read = duckdb.read_parquet(str(tmp_path / "players.cleaned.parquet"))
    types = ["BIGINT", "DATE", "BIGINT", "BIGINT", "DECIMAL(18,2)", "BOOLEAN", "VARCHAR", "VARCHAR", "VARCHAR"]
    assert list(map(str, read.types)) == types and read.fetchall() == [tuple(row.values()) for row in VALUES]
    assert pl.read_parquet(tmp_path / "players.cleaned.parquet")["foot"].dtype == pl.Categorical


def test_workbooks_and_json_get_real_values(tmp_path):
    result, first = clean(TEXTS), VALUES[0]
    for name in ("out.xlsx", "out.jsonl", "out.json"):
        result.write(tmp_path / name, typed=True)
    cells = [cell.value for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]]
    assert cells == [
        *(first | {"joined": datetime.combine(first["joined"], time()), "wage": float(first["wage"])}).values()
    ]
    lines = [json.loads(line, parse_float=Decimal) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert lines == [row | {"joined": str(row["joined"])} for row in VALUES]
    assert json.loads((tmp_path / "out.json").read_text(), parse_float=Decimal) == lines


def test_a_cell_that_does_not_fit_keeps_its_column_text_until_its_fix_is_accepted(cli, tmp_path):
    table = TEXTS.clone()
    table[4, "height"], table[9, "wage"] = "5'9\"", "on loan"
    table.write_csv(tmp_path / "players.csv")
    height, wage = json.loads(cli("clean", "players.csv", "--typed", "--json").out)["notes"]
    assert "'height' stays text" in height and "line 6" in height and "'on loan' (line 11)" in wage
    assert pl.read_parquet(tmp_path / "players.cleaned.parquet")[4, "height"] == "5'9\""
    answer = height.partition("to type it, ")[2].split()
    assert "stays" not in cli("clean", "players.csv", "--typed", "-o", "b.parquet", *answer, "--missing", "on loan").out
    typed = pl.read_parquet(tmp_path / "b.parquet")
    assert (typed[4, "height"], typed[9, "wage"]) == (175, None)


@pytest.mark.parametrize(
    ("usual", "odd"),
    [("{}%", "900"), ("${}", "£12"), ("{}.5", "<0.5"), ("2024-03-{} 10:00", "2024-03-06 10:00Z"), ("{}.5", "1" * 45)],
)
def test_a_value_that_could_be_misread_is_never_converted(usual, odd):
    texts = [usual.format(n) for n in range(10, 29)] * 3 + [odd]
    with pytest.warns(UserWarning, match="stays text"):
        assert clean(pl.Series("x", texts), skip="x").typed.to_list() == texts


def test_a_letter_that_ends_every_code_is_no_unit():
    codes = [f"{50001 + 2 * n}C" for n in range(40)]
    assert clean(pl.Series("panel", codes)).typed.to_list() == codes


def test_frames_come_back_in_their_own_kind_with_other_types_untouched():
    frame = TEXTS.to_pandas().set_index("licence").assign(share=0.1, code=7)
    typed = clean(frame).typed
    assert typed.index.equals(frame.index) and typed["share"].dtype == float and typed["foot"].dtype == "category"
    assert typed["wage"].tolist() == [row["wage"] for row in VALUES]
    assert clean(TEXTS.to_arrow()).typed.to_pylist() == VALUES
    assert clean(TEXTS.lazy()).typed.collect().to_dicts() == VALUES


def test_a_series_comes_back_as_a_series():
    series = pd.Series([" 170cm", "182cm", None, "165cm"] * 9, index=range(100, 136))
    result = clean(series)
    assert result.table.name is None and result.table[100] == "170cm" and result.typed[101] == 182
    assert clean(pl.Series("", ["Yes", "No", "No "] * 9)).table.equals(pl.Series(["Yes", "No", "No"] * 9))


def test_a_total_is_left_out_with_a_note_and_chunks_change_nothing(tmp_path, monkeypatch):
    lines = [f"item {n},{n},{n}.50" for n in range(1, 41)]
    (tmp_path / "bill.csv").write_text("\n".join(["item,count,price", *lines, "Total,820,840.00"]))
    monkeypatch.setattr("cellmend.sources.source.BATCH_CELLS", 30)
    with pytest.warns(UserWarning, match="leaves out 1 row.*line 42"):
        assert clean(tmp_path / "bill.csv").typed["price"].sum() == Decimal("840.00")


AMOUNTS = st.decimals(-(10**22), 10**22, places=4)
DAYS = st.dates(date(1000, 1, 1))
MOMENTS = st.datetimes(datetime(1000, 1, 1), datetime(9998, 1, 1))
FIELDS = [
    ({"type": "integer", "groupChar": ","}, st.integers(-(10**30), 10**30)),
    ({"type": "number"}, AMOUNTS),
    ({"type": "number", "decimalChar": ",", "groupChar": "."}, AMOUNTS),
    ({"type": "number", "groupChar": " ", "bareNumber": False, "unit": "€"}, AMOUNTS),
    ({"type": "number", "bareNumber": False, "unit": "kg"}, AMOUNTS),
    ({"type": "boolean", "trueValues": ["on"], "falseValues": ["off"]}, st.booleans()),
    ({"type": "date"}, DAYS),
    ({"type": "date", "format": "%d/%m/%Y"}, DAYS),
    ({"type": "date", "format": "%m/%d/%Y"}, DAYS),
    ({"type": "date", "format": "%A %-d %B %Y"}, DAYS),
    ({"type": "datetime"}, MOMENTS),
    ({"type": "datetime", "format": "%d.%m.%Y %H:%M:%S%z"}, MOMENTS.map(lambda each: each.replace(tzinfo=UTC))),
    ({"type": "time", "format": "%I:%M %p"}, st.times()),
]


@pytest.mark.parametrize(("descriptor", "values"), FIELDS, ids=lambda each: str(each) if isinstance(each, dict) else "")
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_writing_values_in_a_schemas_form_and_typing_them_loses_nothing(descriptor, values, data):
    field = Schema.of({"fields": [{"name": "x", **descriptor}]}).fields["x"]
    kind, drawn = field.declare(ColumnSample("x", [], [])), data.draw(st.lists(values, min_size=1, max_size=6))
    meanings = [Quantity(Decimal(each), kind.unit) for each in drawn] if kind.name == "number" else drawn
    texts = [kind.write(meaning, kind.form) for meaning in meanings]
    column = TypedColumn.of("x", dict.fromkeys(texts, 1), field, ())
    assert column.converted(pl.Series([*texts, "", None])).to_list() == [*drawn, None, None]


@pytest.mark.parametrize("huge", ["7e654", "9" * 400])
def test_a_number_too_large_for_any_type_keeps_its_column_as_text(huge):
    sizes = [*map(str, range(100, 160)), huge]
    result = clean(pl.DataFrame({"size": sizes}))
    with pytest.warns(UserWarning, match="size"):
        assert result.typed["size"].to_list() == sizes
    assert result.schema.descriptor["fields"][0]["name"] == "size"
