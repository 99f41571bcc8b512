import pytest

from tests.orders import HEADER, orders, read_csv, save, write_csv


@pytest.fixture
def findings(cli, orders_csv, tmp_path):
    """The lines of findings.csv by the table's row, to edit and `store`."""
    write_csv(tmp_path / "labels.csv", [["row", "column", "value"], [3, "order", "00999"]])
    options = "--only", "depot", "--labels", "labels.csv", "--findings", "findings.csv"
    assert cli("clean", "orders.csv", "-o", "cleaned.csv", *options).status == 0
    header, *lines = read_csv(tmp_path / "findings.csv")
    return {int(line[0]): dict(zip(header, line, strict=True)) for line in lines}


def store(findings, folder):
    write_csv(folder / "findings.csv", [list(findings[3]), *(line.values() for line in findings.values())])


def test_edited_findings_are_applied_and_undone_byte_for_byte(cli, findings, orders_csv, tmp_path):
    del findings[7]
    findings[90]["applied"], findings[151]["suggestion"] = "FALSE", "Dock, north"
    store(findings, tmp_path)
    assert cli("apply", "orders.csv", "findings.csv", "-o", "out.csv").status == 0
    expected = orders()
    expected[3][0], expected[151][2] = "00999", "Dock, north"
    assert read_csv(tmp_path / "out.csv")[1:] == expected
    assert cli("undo", "out.csv", "findings.csv", "-o", "back.csv").status == 0
    assert (tmp_path / "back.csv").read_bytes() == orders_csv.read_bytes()


def test_zeros_that_a_spreadsheet_dropped_from_the_findings_are_kept(cli, findings, tmp_path):
    findings[3] |= {"value": "36", "suggestion": "999", "applied": "TRUE"}
    store(findings, tmp_path)
    assert cli("apply", "orders.csv", "findings.csv", "-o", "out.csv").status == 0
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "cleaned.csv").read_bytes()


def test_a_table_whose_cells_no_longer_match_is_refused(cli, findings, tmp_path):
    save(tmp_path / "short.csv", HEADER, orders(rows=100))
    assert cli("apply", "cleaned.csv", "findings.csv", "-o", "out.csv").refused("cleaned.csv line 5", "another version")
    assert cli("undo", "orders.csv", "findings.csv", "-o", "out.csv").refused("orders.csv line 5")
    assert cli("apply", "short.csv", "findings.csv", "-o", "out.csv").refused("row 151")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"applied": "perhaps"}, "true or false"),
        ({"suggestion": ""}, "<blank>"),
        ({"row": "x"}, "row number"),
        ({"cellmend findings v1": "["}, "damaged"),
    ],
)
def test_an_unclear_line_is_refused(cli, findings, tmp_path, edit, words):
    findings[7] |= edit
    store(findings, tmp_path)
    assert cli("apply", "orders.csv", "findings.csv", "-o", "out.csv").refused("findings.csv line 3", words)
