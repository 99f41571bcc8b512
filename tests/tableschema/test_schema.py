import json
import pickle

import frictionless
import polars as pl
import pytest

import cellmend
from cellmend.tableschema.forms import KIND_FORMS, form_of
from tests.tableschema.players import players

TEXTS, VALUES = players()


def clean(source, *fields, **more):
    schema = {"fields": [{"name": "x", **field} for field in fields], **more}
    return cellmend.clean(pl.DataFrame({"x": source}), schema=schema, disable=["statistics"])


def test_frictionless_reads_the_cleaned_table_by_the_schema_that_was_written(cli, tmp_path):
    table = TEXTS.clone()
    table[3, "height"], table[5, "joined"], table[7, "fit"] = "NULL", "2021-03-25", "yes"
    table.write_csv(tmp_path / "players.csv")
    assert cli("schema", "players.csv", "-o", "schema.json").status == 0
    written = json.loads((tmp_path / "schema.json").read_text("utf-8"))
    fields = {field["name"]: field for field in written["fields"]}
    assert written["primaryKey"] == ["id"] and fields["foot"]["constraints"]["enum"] == ["BBBB", "LLLL", "RRRR"]
    assert (fields["fee"]["unit"], fields["height"]["missingValues"]) == ("EUR", ["", "NULL"])

    cli("clean", "players.csv", "-o", "inferred.csv")
    cli("clean", "players.csv", "--schema", "schema.json", "-o", "declared.csv")
    assert (tmp_path / "declared.csv").read_bytes() == (tmp_path / "inferred.csv").read_bytes()
    # The standard has no multiples, so it cannot read €1.5M as a whole number.
    resource = frictionless.Resource("declared.csv", schema=frictionless.Schema.from_descriptor("schema.json"))
    assert frictionless.Schema.validate_descriptor(written).valid
    assert {name for (name,) in resource.validate().flatten(["fieldName"])} <= {"fee"}
    assert resource.read_rows()[0].to_dict() | {"fee": 0} == VALUES[0] | {"fee": 0}


def test_a_third_answer_is_not_made_an_error():
    answers = pl.Series("x", ["Yes", "No"] * 45 + ["Both"] * 10)
    schema = cellmend.schema(answers)
    assert "'Both'" in schema.descriptor["fields"][0]["description"]
    assert not cellmend.clean(answers, schema=schema).findings.height


def test_an_edited_schema_is_not_overwritten(cli, tmp_path):
    TEXTS.write_csv(tmp_path / "players.csv")
    cellmend.schema(tmp_path / "players.csv").save(tmp_path / "schema.json")
    assert cli("schema", "players.csv").out.encode() == (tmp_path / "schema.json").read_bytes()
    (tmp_path / "schema.json").write_text('{"fields": []}')
    assert cli("schema", "players.csv", "-o", "schema.json").refused("may hold your edits")
    assert cli("clean", "players.csv", "--schema", "schema.json", "-o", "schema.json").refused("overwritten")


@pytest.mark.parametrize(
    ("field", "texts", "wanted"),
    [
        ({"type": "date"}, ["Jul 1, 2004", "Oct 17, 2015"], ["2004-07-01", "2015-10-17"]),
        ({"type": "date", "format": "%d.%m.%Y"}, ["2004-07-01", "2015-10-17"], ["01.07.2004", "17.10.2015"]),
        ({"type": "integer"}, ["€1.5M", "€560K", "€500"], ["1500000", "560000", "500"]),
        ({"type": "number", "unit": "cm"}, ["170cm", "182.5cm"], ["170", "182.5"]),
        ({"type": "number", "decimalChar": ","}, ["1,200.50", "7.25"], ["1200,50", "7,25"]),
        ({"type": "boolean"}, ["Yes", "No"], ["true", "false"]),
        ({"type": "boolean", "trueValues": ["Y"], "falseValues": ["N"]}, ["TRUE", "FALSE"], ["Y", "N"]),
        ({"type": "string", "kind": "country", "form": "alpha-2"}, ["Germany", "USA", "Peru"], ["DE", "US", "PE"]),
        (
            {"type": "string", "kind": "state", "form": "name"},
            ["CA", "Tex.", "NY"],
            ["California", "Texas", "New York"],
        ),
        ({"kind": "phone", "form": "e164"}, ["+1 202 555 0100", "+44 20 7946 0958"], ["+12025550100", "+442079460958"]),
        ({"kind": "IBAN", "form": "compact"}, ["GB82 WEST 1234 5698 7654 32"], ["GB82WEST12345698765432"]),
        ({"type": "time", "format": "%H:%M"}, ["2:30 pm", "9:05 am"], ["14:30", "09:05"]),
        ({"type": "string", "kind": "month", "form": "long"}, ["Jan", "Feb", "Mar"], ["January", "February", "March"]),
    ],
)
def test_a_form_converts_the_whole_column_with_no_labels(field, texts, wanted):
    result = clean(texts * 10, field)
    assert result.table["x"].to_list() == wanted * 10
    assert not clean(wanted * 10, field).findings.height


@pytest.mark.parametrize("kind", KIND_FORMS)
def test_every_kind_takes_each_of_its_forms_and_lists_what_it_cannot_read(kind):
    for form in KIND_FORMS[kind]:
        field = cellmend.Schema.of({"fields": [{"name": "x", "kind": kind, "form": form}]}).fields["x"]
        declared = field.declare(cellmend.ColumnSample("x", ["what now"], [1]))
        assert form_of(declared).items() >= {"kind": kind, "form": form}.items() and not declared.read("what now")


def test_the_schema_overrules_inference():
    texts = [f"2024-03-{day}" for day in range(10, 30)] + ["6 March 2024"]
    assert clean(texts, {}).outlook.changed == 1
    result = clean(texts, {"type": "string"})
    assert not result.outlook.changed and result.types == {"x": "text"} and result.typed["x"].dtype == pl.String


@pytest.mark.parametrize(
    ("field", "usual", "odd", "words"),
    [
        ({"type": "number"}, "{}", "many", "not a valid number"),
        ({"type": "integer"}, "{}", "12.5", "not a whole number"),
        ({"type": "number", "bareNumber": False, "constraints": {"maximum": 30}}, "{} kg", "31 kg", "maximum of 30"),
        ({"type": "date", "constraints": {"minimum": "2024-03-10"}}, "2024-03-{}", "2024-03-09", "below"),
        ({"type": "integer", "constraints": {"enum": [*range(10, 29)]}}, "{}", "29", "not among"),
        ({"type": "string", "constraints": {"pattern": "A[0-9]+"}}, "A{}", "B12", "pattern"),
        ({"type": "string", "constraints": {"maxLength": 3}}, "A{}", "A123", "longer"),
        ({"type": "year"}, "20{}", "99", "not a year"),
        ({"type": "string", "constraints": {"unique": True}}, "A{}", "A12", "unique"),
    ],
)
def test_a_cell_that_breaks_the_schema_is_listed_and_left(field, usual, odd, words):
    result = clean([*(usual.format(n) for n in range(10, 29)), odd], field)
    [(row, reason, applied)] = result.findings.select("row", "reason", "applied").rows()
    assert row == 19 and words in reason and not applied


def test_its_blanks_are_no_errors_and_become_nulls():
    result = clean([*map(str, range(30)), "-999", "refused"], {"type": "integer"}, missingValues=["-999", "refused"])
    assert not result.findings.height and result.typed["x"].to_list() == [*range(30), None, None]


def test_a_schema_that_frictionless_wrote_works(tmp_path):
    pl.DataFrame(VALUES).drop("licence").write_csv(tmp_path / "plain.csv")
    frictionless.Schema.describe("plain.csv", basepath=str(tmp_path)).to_json(str(tmp_path / "schema.json"))
    result = cellmend.clean(TEXTS, schema=tmp_path / "schema.json", disable=["statistics"])
    assert result.table.drop("licence").equals(pl.read_csv(tmp_path / "plain.csv", infer_schema=False))


def test_a_saved_model_keeps_the_schema_and_check_misses_its_fields(cli, tmp_path):
    fields = [{"name": "JOINED", "type": "date"}, {"name": "club", "type": "string"}]
    (tmp_path / "schema.json").write_text(json.dumps({"fields": fields}))
    TEXTS.write_csv(tmp_path / "players.csv")
    assert cli("fit", "players.csv", "--schema", "schema.json", "-o", "model").status == 0
    later, values = players(20, seed=1)
    model = pickle.loads(pickle.dumps(cellmend.load(tmp_path / "model")))
    result = cellmend.clean(later, model=model)
    assert result.table["joined"].to_list() == [str(row["joined"]) for row in values]
    assert [fault[:2] for fault in result.faults] == [("missing-column", "club")]
    other = {"fields": [{"name": "joined", "type": "date", "format": "%d.%m.%Y"}]}
    assert cellmend.clean(later, model=model, schema=other).table[0, "joined"] == f"{values[0]['joined']:%d.%m.%Y}"


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ({"type": "money"}, "no type 'money'"),
        ({"type": 3}, "type must be text"),
        ({"type": "date", "format": "%Q"}, "'%Q'"),
        ({"type": "number", "decimalChar": ",", "groupChar": ","}, "groupChar"),
        ({"type": "boolean", "trueValues": []}, "trueValues"),
        ({"kind": "mnth"}, "did you mean 'month'"),
        ({"kind": "month", "form": "tiny"}, "no form 'tiny'"),
        ({"type": "date", "constraints": {"minimum": "soon"}}, "minimum"),
        ({"constraints": {"pattern": "("}}, "pattern"),
        ({"constraints": {"requird": True}}, "did you mean 'required'"),
        ({"missingValues": "NA"}, "missingValues"),
    ],
)
def test_a_bad_field_gets_one_line_that_names_it(cli, orders_csv, tmp_path, field, words):
    (tmp_path / "s.json").write_text(json.dumps({"fields": [{"name": "amount", **field}]}))
    assert cli("clean", orders_csv, "--schema", "s.json").refused("s.json: field 'amount'", words)


@pytest.mark.parametrize("command", ["check", "fit", "sample", "rules", "schema"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not JSON"),
        ("[]", "no Table Schema"),
        ('{"fields": [{"name": "other"}]}', "none of the schema's fields"),
        ('{"fields": [{"name": "order"}], "primaryKey": "id"}', "'id'"),
    ],
)
def test_every_command_refuses_a_bad_schema(cli, orders_csv, tmp_path, command, text, words):
    (tmp_path / "s.json").write_text(text)
    assert cli(command, orders_csv, "--schema", "s.json").refused(words)
