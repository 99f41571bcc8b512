import io
import json
import random

import polars as pl
import pytest

import cellmend
from cellmend.errors import InputError
from cellmend.sources import open_table, write_table
from cellmend.sources.text import json_array
from tests.orders import HEADER, cells, edits, orders, save


def opened(tmp_path, text, name="in.json"):
    (tmp_path / name).write_bytes(text.encode())
    return open_table(tmp_path / name)


@pytest.mark.parametrize("seed", range(30))
def test_an_array_is_read_and_edited_in_blocks_of_any_size(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(json_array, "BLOCK", rng.randrange(1, 90))
    texts = ["".join(rng.choices('aé🙂"\\,]}{[\n ', k=rng.randrange(1, 9))) for _ in range(12)]
    objects = [{"box": [{"a": text}], "a": text, "n": -1.5e-7, "ok": False, "none": None} for text in texts]
    style = {"indent": rng.choice([None, 0, 2, "\t"]), "ensure_ascii": rng.random() < 0.5}
    start, end, newline = rng.choice(["", "\ufeff", "\n "]), rng.choice(["", "\n\n"]), rng.choice(["\n", "\r\n"])

    def saved():
        return (start + json.dumps(objects, **style) + end).replace("\n", newline)

    scan, stream, row = opened(tmp_path, saved()), io.BytesIO(), rng.randrange(12)
    assert [line[1:] for line in cells(scan)] == [[text, "-1.5e-07", "false", None] for text in texts]
    scan.source.write(edits((row, 1, "new"), (11, 3, "true")), stream)
    objects[row]["a"], objects[11]["ok"] = "new", True
    assert stream.getvalue() == saved().encode()


def test_a_cell_is_located_by_its_line_and_item(tmp_path):
    scan = opened(tmp_path, json.dumps([{"a": 1, "b": 2}] * 2, indent=1))
    assert scan.source.places([0, 1], 1) == ["line 4, item 1", "line 8, item 2"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[]", "is empty"),
        ('[{"a": 1},\n[1, 2]]', "line 2, item 2: this is not an object"),
        ('[{"a": 1}\n{"a": 2}]', "line 2: this is not JSON"),
        ('[{"a": 1},\n]', "line 2: this is not JSON"),
        ('[{"a": 1},\n{"a": 2}', "line 2: this is not JSON"),
        ('[{"a": 1}]\n[{"a": 2}]', "line 2: .* more after the array"),
        ('[{"a": ' + "[" * 100_000, "line 1: this is not JSON"),
        ('{"data": [{"a": 1}, {"a": 2}]}', "one JSON object"),
        ('{\n "data": [{"a": 1}]\n}', "one JSON object"),
    ],
    ids=range(9),
)
def test_json_that_is_no_table_is_refused_with_its_place(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        opened(tmp_path, text)


@pytest.mark.parametrize(("form", "name"), [(".json", "in.txt"), (".jsonl", "in.txt"), (".jsonl", "in.json")])
def test_json_is_known_by_its_content_and_written_back_as_it_came(tmp_path, form, name):
    dirty, clean = (save(tmp_path / f"{typos}{form}", HEADER, orders(typos)).read_text() for typos in (True, False))
    cellmend.clean(opened(tmp_path, dirty, name)).write(target := tmp_path / name.replace("in", "out"))
    assert target.read_text() == clean


@pytest.mark.parametrize("rows", [0, 2])
def test_a_typed_table_is_converted_to_an_array(tmp_path, rows):
    frame = pl.DataFrame({"n": [1, None], "text": ["two\nlines", "b"]}).head(rows)
    write_table(open_table(frame), edits(), tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == frame.to_dicts()
