import json
import random
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import safetensors.numpy

import cellmend
from cellmend import InputError
from cellmend.profile import table_counts
from cellmend.sources import limits
from cellmend.store import archive
from cellmend.store.model import read_model
from tests.orders import HEADER, REPAIRS, orders

# `fitted` below, as the first release saved it. It must never be written again.
VERSION_1 = Path(__file__).with_name("version-1.cellmend")
TABLE = pl.DataFrame(orders(), HEADER, orient="row")
RULE = "depot_code -> depot"


@pytest.fixture(scope="module")
def fitted():
    labels = {7: {"depot": "Thornfield Wharf"}, 8: TABLE.row(8, named=True)}
    return cellmend.fit(TABLE, labels, [RULE], seed=3, missing=["n/a"])


@pytest.fixture
def saved(fitted, tmp_path):
    fitted.save(tmp_path / "orders.cellmend")
    return tmp_path / "orders.cellmend"


def rewrite(path, change):
    with zipfile.ZipFile(path) as packed:
        description = json.loads(packed.read("model.json"))
        arrays = safetensors.numpy.load(packed.read("arrays.safetensors"))
    change(description, arrays)
    with zipfile.ZipFile(path, "w") as packed:
        packed.writestr("model.json", json.dumps(description))
        packed.writestr("arrays.safetensors", safetensors.numpy.save(arrays))


def suggested(result):
    return result.findings.select("row", "column", "value", "suggestion").rows()


def plain(counted):
    """Every field of the counts, so that one added later and not saved fails here."""
    readers = {
        "sample": lambda table: (table.names, table.rows.tolist(), table.to_frame().rows()),
        "vocabularies": lambda listed: [(each.texts, each.counts.tolist(), each.weights.tolist()) for each in listed],
        "pairs": lambda listed: [(each.keys.tolist(), each.counts.tolist()) for each in listed],
    }
    return [readers.get(field.name, repr)(getattr(counted, field.name)) for field in fields(counted)]


def test_a_loaded_model_gives_the_findings_of_the_one_that_was_saved(fitted, saved):
    loaded, other = cellmend.load(saved), pl.DataFrame(orders(seed=1), HEADER, orient="row")
    assert (loaded.labels, loaded.rules, loaded.missing) == (fitted.labels, fitted.rules, fitted.missing)
    assert cellmend.clean(other, model=loaded).findings.equals(cellmend.clean(other, model=fitted).findings)
    assert suggested(cellmend.clean(other, model=saved)) == REPAIRS


def test_a_file_from_the_first_release_opens_and_finds_the_typos():
    model = cellmend.load(VERSION_1)
    assert (model.names, model.table_counts.size, model.table_counts.seed) == (tuple(HEADER), 200, 3)
    assert (model.rules, model.missing, len(model.labels)) == ((RULE,), {"n/a"}, 6)
    assert suggested(cellmend.clean(pl.DataFrame(orders(seed=1), HEADER, orient="row"), model=model)) == REPAIRS


def test_the_same_model_gives_the_same_bytes(saved, tmp_path):
    cellmend.load(saved).save(tmp_path / "again.cellmend")
    assert (tmp_path / "again.cellmend").read_bytes() == saved.read_bytes()


@pytest.mark.parametrize("rows", [0, 1, 3, 400])
def test_any_counts_come_back_as_they_were(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(table_counts, "SAMPLE_ROWS", (150, 150))
    monkeypatch.setattr(table_counts, "MOST_VALUES", 20)
    rng, texts = random.Random(rows), [None, "", " ", "é\n\0", '"', "=1+1", "𝄞"]
    pairs = [(rng.randrange(7), rng.randrange(5)) for _ in range(rows)]
    cells = [[texts[a], str(b), str(a * b if rng.random() < 0.9 else rng.random()), None] for a, b in pairs]
    model = cellmend.fit(pl.DataFrame(cells, dict.fromkeys(["*", "^a$", "product", "none"], pl.String), orient="row"))
    model.save(tmp_path / "m")
    assert plain(cellmend.load(tmp_path / "m").table_counts) == plain(model.table_counts)
    assert rows < 400 or any(len(each.key) == 2 for each in model.table_counts.dependencies)


def test_a_newer_file_asks_for_an_upgrade(saved):
    rewrite(saved, lambda description, arrays: description.update(version=3, columns=None))
    with pytest.raises(InputError, match=r"format 3.*upgrade cellmend"):
        cellmend.load(saved)


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"\x80\x04K\x01.", b"PK\x05\x06" + bytes(18)])
def test_another_kind_of_file_is_not_a_model(content, tmp_path):
    (tmp_path / "m").write_bytes(content)
    with pytest.raises(InputError, match="not a saved model"):
        cellmend.load(tmp_path / "m")


def test_a_cut_or_flipped_file_is_refused_or_unharmed(saved):
    whole, before, rng, refused = saved.read_bytes(), plain(read_model(saved).table_counts), random.Random(0), 0
    for at in [*range(60), *range(len(whole) - 160, len(whole)), *rng.sample(range(len(whole)), 100)]:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]):
            saved.write_bytes(damaged)
            try:
                assert plain(read_model(saved).table_counts) == before
            except InputError as error:
                assert str(saved) in str(error) and "\n" not in str(error)
                refused += 1
    assert refused > 450


@pytest.mark.parametrize(
    "change",
    [
        lambda description, arrays: description.pop("values"),
        lambda description, arrays: description.update(version="1"),
        lambda description, arrays: description.update(rows=3),
        lambda description, arrays: description.update(rules="a -> b"),
        lambda description, arrays: description["columns"].pop(),
        lambda description, arrays: description["values"][1].append(7),
        lambda description, arrays: description["labels"].append([199, 0, "", ""]),
        lambda description, arrays: description["dependencies"][0].update(target=99),
        lambda description, arrays: arrays.pop("counts/0"),
        lambda description, arrays: arrays["sample/cells"].fill(100),
        lambda description, arrays: arrays["pairs/0/ids"].fill(100),
        lambda description, arrays: arrays.update({"counts/1": arrays["counts/1"].astype(np.float32)}),
    ],
)
def test_parts_that_do_not_fit_together_are_damage(saved, change):
    rewrite(saved, change)
    with pytest.raises(InputError, match="is damaged"):
        cellmend.load(saved)


def test_a_stored_rule_cannot_name_a_file(saved, tmp_path):
    listing = tmp_path / "depots.txt"
    listing.write_text("Millbrook Yard\n")
    rule = f'depot in file "{listing}"'
    assert cellmend.fit(TABLE, rules=[rule]).rules != (rule,)
    rewrite(saved, lambda description, arrays: description.update(rules=[rule]))
    with pytest.raises(InputError):
        cellmend.load(saved)


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PACKING_ALLOWANCE", 1 << 20)
    with zipfile.ZipFile(tmp_path / "m", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("model.json", b" " * (8 << 20))
    with pytest.raises(InputError, match="past the limit"):
        cellmend.load(tmp_path / "m")


def test_a_model_that_could_not_be_opened_is_not_written(fitted, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ARCHIVE", 1000)
    with pytest.raises(InputError, match="past the limit"):
        fitted.save(tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_saving_never_replaces_a_table(fitted, orders_csv):
    before = orders_csv.read_bytes()
    with pytest.raises(InputError, match="name of a table"):
        fitted.save(orders_csv)
    assert orders_csv.read_bytes() == before


def test_a_model_of_a_database_holds_no_password(postgres, tmp_path):
    sqlalchemy = pytest.importorskip("sqlalchemy")
    TABLE.to_pandas().to_sql("fitted", sqlalchemy.create_engine(postgres, poolclass=sqlalchemy.NullPool), index=False)
    cellmend.fit(postgres, table="fitted").save(tmp_path / "m")
    with zipfile.ZipFile(tmp_path / "m") as packed:
        content = b"".join(map(packed.read, packed.namelist()))
    assert b"Millbrook Yard" in content
    assert b"tr0ub4dor" not in content and b"clerk" not in content
