import csv
import gzip
import io
import random
from unittest import mock

import pytest

import cellmend
from cellmend.errors import InputError
from cellmend.sources import Scan, open_table, write_table
from cellmend.sources.inputs import InputFile
from cellmend.sources.text import delimited
from cellmend.sources.text.delimited import Delimited
from cellmend.sources.text.file import TextFile
from tests.orders import HEADER, REPAIRS, cells, edits, orders, repairs


def text(rows, delimiter=",", end="\n", header=HEADER, **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator=end, **options).writerows(
        [header, *rows] if header else rows
    )
    return stream.getvalue()


def opened(tmp_path, data, **reading):
    (tmp_path / "table.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return open_table(tmp_path / "table.csv", **reading)


def written(scan, *changes):
    stream = io.BytesIO()
    scan.source.write(edits(*changes), stream)
    return stream.getvalue()


SAVED = {
    "semicolons and decimal commas": lambda rows: text(rows, ";").replace(".", ","),
    "tabs": lambda rows: text(rows, "\t"),
    "pipes": lambda rows: text(rows, "|"),
    "BOM, CRLF and quotes": lambda rows: "\ufeff" + text(rows, end="\r\n", quoting=csv.QUOTE_ALL),
    "CR": lambda rows: text(rows, end="\r"),
    "no last line end": lambda rows: text(rows)[:-1],
    "titles and a total": lambda rows: f"Orders\nPrinted,3 May\n\n{text(rows)}\nTotal,,,,9000.00\nAll in euros\n\n",
    "blank lines": lambda rows: text(rows).replace("\n00040", "\n\n  \n00040"),
    "a sep line": lambda rows: "sep=;\n" + text(rows, ";"),
    "a delimiter after each row": lambda rows: text([], ",") + text([[*row, ""] for row in rows], header=None),
    "a space after each comma": lambda rows: text(rows).replace(",", ", "),
    "spaces before quotes": lambda rows: text(rows, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "line breaks in quotes": lambda rows: text(rows).replace("returned", '"sent,\r\n""back"""'),
    "inch marks": lambda rows: text(rows, "\t").replace("returned", 'crate 6", cut'),
    "spaces and quotes": lambda rows: text(rows, " "),
    "Hive's delimiter": lambda rows: text(rows, "\x01"),
    "R's row names": lambda rows: text([[at + 1, *row] for at, row in enumerate(rows)], " ", quoting=csv.QUOTE_ALL),
    "stray quotes around rows": lambda rows: (
        text(rows, "\t").replace("\tpacked", '\t"packed', 1).replace("ned\t", 'ned"\t')
    ),
    "a quote that never closes": lambda rows: text(rows).replace("returned", '"returned', 1),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_changes_in_the_repaired_fields_alone(tmp_path, form):
    result = cellmend.clean(opened(tmp_path, SAVED[form](orders())), only="depot")
    result.write(tmp_path / "out.csv")
    assert repairs(result) == REPAIRS
    assert (tmp_path / "out.csv").read_bytes() == SAVED[form](orders(typos=False)).encode()


@pytest.mark.parametrize(
    ("encoding", "saved", "mark"),
    [
        ("cp1252", "cp1252", ""),
        ("utf-16", "utf-16-le", ""),
        ("utf-16", "utf-16-be", "\ufeff"),
        ("utf-32", "utf-32-le", "\ufeff"),
        ("utf-32", "utf-32-be", "\ufeff"),
        (None, "utf-16-le", "\ufeff"),
        (None, "utf-16-be", "\ufeff"),
        ("cp1252", "utf-8", "\ufeff"),
    ],
)
def test_text_is_written_back_in_its_own_encoding(tmp_path, encoding, saved, mark):
    scan = opened(tmp_path, f"{mark}town,fee\r\nKöln,3 €\r\nKoln,4 €\r\n".encode(saved), encoding=encoding)
    assert scan.names == ("town", "fee")
    assert written(scan, (1, 0, "Köln")) == f"{mark}town,fee\r\nKöln,3 €\r\nKöln,4 €\r\n".encode(saved)


def test_a_character_with_two_spellings_keeps_the_one_it_had(tmp_path):
    data = b"name,size\n\xfb\xfc,S\n\xee\xe0,Z\n"
    assert written(opened(tmp_path, data, encoding="cp932"), (1, 1, "M")) == data.replace(b"Z", b"M")


def test_a_suggestion_that_the_encoding_cannot_spell_is_not_applied(tmp_path):
    scan = opened(tmp_path, "town,fee\nLodz,3\n", encoding="cp1252")
    [finding] = cellmend.clean(scan, {0: {"town": "Łódź"}}).findings.to_dicts()
    assert not finding["applied"] and "cannot hold" in finding["reason"]


def test_bytes_that_are_not_text_are_refused_with_their_line_and_the_option(tmp_path):
    with pytest.raises(InputError, match=r"line 9002: .*--encoding"):
        len(opened(tmp_path, b"town,fee\n" + b"Bonn,3\n" * 9000 + b"K\xf6ln,4\n"))


def test_headers_stay_as_typed_and_repeats_get_names_of_their_own(tmp_path):
    scan = opened(tmp_path, ",name,name, kg ,*,^a$\n0,a,b,1,x,y\n")
    assert scan.names == ("", "name", "name#2", " kg ", "*", "^a$")
    assert cellmend.clean(scan, {0: {"name#2": "c", "*": "z"}}).table.rows() == [("0", "a", "c", "1", "z", "y")]


def test_without_a_header_the_first_line_is_data(tmp_path):
    scan = opened(tmp_path, "\ufeffa,1\nb,2\n", header=False)
    assert (scan.names, cells(scan)) == (("column_1", "column_2"), [["a", "1"], ["b", "2"]])


def test_values_with_commas_stay_whole_in_a_file_of_one_column(tmp_path):
    scan = opened(tmp_path, "weight\n1,5\n2,25\n3,5\n4,75\n")
    assert cells(scan) == [["1,5"], ["2,25"], ["3,5"], ["4,75"]]
    assert written(scan, (0, 0, "")).startswith(b'weight\n""\n')


def test_uneven_lines_are_neither_padded_nor_joined(tmp_path):
    scan = opened(tmp_path, "a,b,c\n1,2,3\n4,5\n6,7,8,9\n1,2,4\n")
    result = cellmend.clean(scan, {1: {"b": "x", "c": "y"}})
    assert repairs(result) == [(1, "b", "5", "x")]
    assert any("do not line up" in note and "line 4" in note for note in result.notes)
    assert written(scan, (1, 1, "x")) == b"a,b,c\n1,2,3\n4,x\n6,7,8,9\n1,2,4\n"


def test_a_long_last_line_does_not_hide_a_short_one(tmp_path):
    assert cells(opened(tmp_path, "a,b,c\n1,2,3\n1,2,3\n4,5\n6,7,8,"))[2:] == [["4", "5", None], ["6", "7", "8"]]


def test_titles_padded_with_delimiters_are_rows_as_to_other_readers_but_are_not_cleaned(tmp_path):
    result = cellmend.clean(opened(tmp_path, "Orders,,,,\n,,,,\n" + text(orders())), only="depot")
    assert result.table.shape == (202, 5)
    assert repairs(result) == [(row + 2, *rest) for row, *rest in REPAIRS]


def test_a_cell_is_located_by_its_line(tmp_path):
    scan = opened(tmp_path, 'Title\n\na,b,c\n"two\nlines",x,1\n\nz,y,2\n')
    assert [scan.source.locate(*cell)[-6:] for cell in ((0, 0), (0, 1), (1, 0))] == ["line 4", "line 5", "line 7"]


def test_gzip_is_read_and_written_the_same_way_each_time(tmp_path):
    (tmp_path / "in.csv.gz").write_bytes(gzip.compress(b"a,b\n1,2\n"))
    for name in ("one.csv.gz", "two.csv.gz"):
        write_table(open_table(tmp_path / "in.csv.gz"), edits((0, 1, "3")), tmp_path / name)
    assert (tmp_path / "one.csv.gz").read_bytes() == (tmp_path / "two.csv.gz").read_bytes()
    assert gzip.decompress((tmp_path / "one.csv.gz").read_bytes()) == b"a,b\n1,3\n"


def in_blocks(path, size):
    with mock.patch.object(delimited, "BLOCK", size):
        return open_table(path)


@pytest.mark.parametrize("seed", range(40))
def test_what_the_csv_module_writes_is_read_back_in_blocks_of_any_size(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "table.csv"
    pieces = ["a", "x^", "é", "1", " ", "\ufeff", "\0", *([",", ";", '"', "\n", "\r\n", "\t"] if seed % 4 else [])]
    rows = [["".join(rng.choices(pieces, k=rng.randrange(4))) for _ in HEADER] for _ in range(30)]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    path.write_bytes(text(rows, rng.choice(",;\t|"), rng.choice(["\n", "\r\n"]), quoting=quoting).encode())
    assert cells(open_table(path)) == cells(in_blocks(path, rng.randrange(20, 200))) == rows


@pytest.mark.parametrize("seed", range(4))
def test_fuzzed_bytes_are_refused_or_read_without_loss(tmp_path, seed):
    rng, path, read = random.Random(seed), tmp_path / "table.csv", 0
    pieces = [b"a", b"b", b"1", b" ", b",", b",", b",", b";", b"\t", b'"', b'""', b"\n", b"\n", b"\r\n", b"\r", b"\0"]
    for _ in range(40):
        data = rng.choice([b"", b"h,i,j\n"]) + b"".join(
            rng.choices(pieces + [b"\xff"] * (seed == 0), k=rng.randrange(60))
        )
        path.write_bytes(data)
        try:
            scan = open_table(path)
            table = cells(scan)
        except InputError:
            continue
        read += 1
        assert written(scan) == data
        assert cells(in_blocks(path, rng.randrange(1, 30))) == table
        if not len(scan.margins["uneven"]):
            letters = "".join(cell or "" for row in table for cell in row).count("a")
            assert letters + scan.source.layout.preamble.count(b"a") == data.count(b"a")
        present = [(r, c) for r, row in enumerate(table) for c, cell in enumerate(row) if cell is not None]
        for row, column in rng.sample(present, min(len(present), 2)):
            value = rng.choice(["", "new", 'a "b"', ",", "two\nlines", '"'])
            try:
                changed = written(scan, (row, column, value))
            except InputError as error:
                assert "stray quote" in str(error)
                continue
            (tmp_path / "after.csv").write_bytes(changed)
            after = Delimited(TextFile(InputFile(tmp_path / "after.csv"), None))
            after.layout, after.dialect, after.names = scan.source.layout, scan.source.dialect, scan.names
            expected = [list(line) for line in table]
            expected[row][column] = value
            assert cells(Scan(after)) == expected
    assert read


def test_a_bad_byte_in_a_later_block_is_given_its_own_line(tmp_path):
    (tmp_path / "table.csv").write_bytes(b"town,fee\n" + "Köln,3\n".encode() * 9000 + b"K\xf6ln,4\n")
    with pytest.raises(InputError, match="line 9002: "):
        len(in_blocks(tmp_path / "table.csv", 1001))


def test_cells_are_traced_and_written_across_blocks(tmp_path):
    (tmp_path / "table.csv").write_text(text(orders()).replace("returned", '"sent\nback"'))
    whole, cut = open_table(tmp_path / "table.csv"), in_blocks(tmp_path / "table.csv", 300)
    changes = [(151, 2, "a,b"), (7, 3, "x"), (199, 4, ""), (7, 0, '"')]
    assert written(cut, *changes) == written(whole, *changes)
    assert cut.source.trace(edits(*changes)).equals(whole.source.trace(edits(*changes)))
    assert cut.source.trace(edits(*changes))["raw"][0] == "Copperhill Docc"
