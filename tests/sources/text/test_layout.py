"""Files that could be taken for another table than they hold."""

import csv
import io
import random
from unittest import mock

import pandas as pd
import pytest

from cellmend.errors import InputError
from cellmend.sources import open_table
from cellmend.sources.text import delimited
from tests.orders import HEADER, cells, orders, save

PEOPLE = [["1", "Ann", "Bonn"], ["2", "Bo", "Graz"], ["3", "Cyrus", "Lyon"], ["4", "Di", "Oslo"]]


@pytest.fixture
def read(tmp_path):
    def table(text, **reading):
        (tmp_path / "table.txt").write_text(text, encoding="utf-8", newline="")
        scan = open_table(tmp_path / "table.txt", **reading)
        assert not len(scan.margins["uneven"])
        return [list(scan.names), *cells(scan)]

    return table


def joined(lines, delimiter):
    return "".join(delimiter.join(line) + "\n" for line in lines)


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("seed", range(12))
def test_two_stray_quotes_do_not_join_rows(read, delimiter, seed):
    rng, lines = random.Random(seed), [HEADER, *orders(rows=30)]
    first = rng.randrange(1, 20)
    last, (opening, closing) = first + rng.randrange(2, 10), rng.choices(range(1, 5), k=2)
    lines[first][opening], lines[last][closing] = '"Odd one', '7"'
    with mock.patch.object(delimited, "BLOCK", rng.choice([50, 400, 10_000])):
        assert read(joined(lines, delimiter)) == lines


@pytest.mark.parametrize(
    "rows",
    [
        [['"Odd one', "a"], ["plain", "b"], ['7"', "c"]],
        [['"Odd one', '7"'], ["plain", "b"], ["plain", "c"]],
        [["a", "Bonn"], ["b", '"'], ["c", '"'], ["d", "Graz"]],
    ],
    ids=["rows", "fields", "ditto marks"],
)
def test_stray_quotes_join_nothing_in_a_narrow_table_of_words(read, rows):
    lines = [["name", "note", "size"], *([*row, "S"] for row in rows)]
    assert read(joined(lines, "\t")) == lines


@pytest.mark.parametrize(
    ("delimiter", "value"),
    [
        (",", "Jean Dupont\n12, rue Verte\n75001, Paris"),
        (",", "x,y\n" + "1,2\n" * 20),
        ("\t", "one\n\ttwo"),
        ("\t", "a\tb"),
    ],
    ids=["address", "table", "indent", "tab"],
)
def test_a_true_field_that_resembles_rows_stays_whole(read, delimiter, value):
    lines, stream = [["id", "text"], ["1", value], ["2", "plain"]], io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(lines)
    assert read(stream.getvalue()) == lines


@pytest.mark.parametrize(("delimiter", "quote"), [(" ", '"'), (",", '"'), ("\t", '"'), ("\t", "")])
def test_a_header_without_a_name_for_rs_row_names(read, delimiter, quote):
    names, rows = ["id", "name", "town", "age"], [[f"r{row[0]}", *row, "30"] for row in PEOPLE]
    quoted = [[cell if cell.isdigit() else quote + cell + quote for cell in line] for line in [names, *rows]]
    assert read(joined(quoted, delimiter)) == [["", *names], *rows]


def test_rs_table_of_one_column(read):
    assert read('"x"\n"1" 2.5\n"2" 4\n') == [["", "x"], ["1", "2.5"], ["2", "4"]]


def test_lines_that_are_all_too_long_for_another_reason_are_refused(read):
    with pytest.raises(InputError, match="header has 2 fields and most lines have 3"):
        read("id,price\n1,3,50\n2,4,25\n3,1,75\n")


@pytest.mark.parametrize(
    ("delimiter", "rows"),
    [
        (",", [["1", "Toy Story", "Animation|Comedy"], ["2", "Heat", "Action|Crime"]]),
        (",", [["1", "Toy Story", "Animation|Comedy|Family|Fantasy"]]),
        (";", [["1,5", "2,25"], ["3,5", "4,75"]]),
        ("|", [["Lee, Ann", "Bonn"], ["Wu, Bo", "Graz"]]),
        ("\t", [["Ann", "1,2"], ["Bo", "3,4"]]),
    ],
)
def test_of_two_characters_that_split_evenly_the_one_inside_values_is_no_delimiter(read, delimiter, rows):
    assert read(joined(rows, delimiter), header=False)[1:] == rows


def test_a_delimiter_that_nothing_decides_is_asked_for(read):
    with pytest.raises(InputError, match=r"both '\|' and ',' split the lines evenly.* --delimiter"):
        read("Ann,Bonn,red|green\nBo,Graz,red|blue\n", header=False)


@pytest.mark.parametrize("delimiter", ["^", "~", "\x1f", " ", ":"])
def test_an_unusual_delimiter_is_found(read, delimiter):
    lines = [["id", "name", "town", "age"], *([*row, "30"] for row in PEOPLE)]
    assert read(joined(lines, delimiter)) == lines


def test_a_few_words_to_a_line_are_asked_about(read):
    lines = [["id", "name", "town"], *PEOPLE]
    with pytest.raises(InputError, match=r"--delimiter space .*--delimiter none"):
        read(joined(lines, " "))
    assert read(joined(lines, " "), delimiter="space") == lines
    assert read(joined(lines, " "), delimiter="none") == [[" ".join(line)] for line in lines]


@pytest.mark.parametrize(
    "values",
    [
        ["full name", "Ann Lee", "Bo Wu", "Cy Ray"],
        ["Date of birth", "3 May 1990", "4 June 1985", "12 July 2001"],
        ["Net weight", "12 kg", "3 kg", "40 kg"],
        ["hh:mm", "10:30", "11:45", "09:00"],
        ["postcode", "N1  7GU", "E2  8AA", "W4  5TF"],
        ["<DATE>", "20240105", "20240106", "20240107"],
        ["[id]", "1", "2", "3"],
    ],
    ids=lambda values: values[0],
)
def test_one_column_stays_one_column(read, values):
    assert read("\n".join(values)) == [[value] for value in values]


FRAME = pd.DataFrame(orders(rows=20), columns=HEADER)
LINED_UP = [f"{order:<8}{depot:<20}{status:<10}" for order, _, depot, status, _ in [HEADER, *orders(rows=20)]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FRAME.to_string(), "fixed-width"),
        (FRAME.to_string(index=False), "fixed-width"),
        ("\n".join(LINED_UP).replace(" Y", ",Y").replace(" W", ",W").replace(" D", ",D"), "fixed-width"),
        ("\n".join(["Orders", "", LINED_UP[0], "-" * 38, *map(str.rstrip, LINED_UP[1:])]), "fixed-width"),
        ("\n".join(f"{number:05}{name:<9}{town}" for number, name, town in PEOPLE), "fixed-width"),
        (joined([HEADER, *orders()], " "), "separated by spaces"),
        (FRAME.to_html(), "HTML or XML"),
        (FRAME.to_xml(parser="etree"), "HTML or XML"),
        (FRAME.to_xml(parser="etree", xml_declaration=False), "HTML or XML"),
        ("\ufeff\n<!DOCTYPE html>\n<p>Sign in, please", "HTML or XML"),
    ],
    ids=range(10),
)
def test_other_layouts_are_refused_with_the_cause(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_a_title_above_padded_fields_is_not_fixed_width(read):
    assert read("All our people\n\nid,  name\n1,   Ann\n2,   Bo\n3,   Cy\n")[0] == ["id", " name"]


@pytest.mark.parametrize(("suffix", "words"), [(".xlsx", "a workbook"), (".parquet", "Parquet"), (".db", "SQLite")])
def test_a_binary_file_under_a_text_name_is_named_for_what_it_is(tmp_path, suffix, words):
    with pytest.raises(InputError, match=f"is not text but .*{words}"):
        open_table(save(tmp_path / f"in{suffix}", HEADER, orders(rows=3)).rename(tmp_path / "in.csv"))


def test_a_space_after_each_delimiter_is_no_part_of_a_value_even_if_quotes_go_without(read):
    assert read('id, name\n1, Ann\n2,"Lee, Cy"\n') == [["id", "name"], ["1", "Ann"], ["2", "Lee, Cy"]]
    assert read("id,name\n1, Ann\n2, Bo\n") == [["id", "name"], ["1", " Ann"], ["2", " Bo"]]
