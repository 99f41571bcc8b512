import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import cellmend
from cellmend.neural import models
from cellmend.neural.counts import Counts
from cellmend.neural.deeprepair.detector import describe
from cellmend.neural.deeprepair.network import RecurrentNetwork
from cellmend.neural.deeprepair.reading import Scales
from cellmend.neural.rows import Rows
from tests.neural.clinics import CLEAN, DIRTY, HEADER, LABELS, applied, counted, dirty_rows, f1, flags, frame, listed


@pytest.fixture(scope="module")
def result():
    return cellmend.clean(frame(DIRTY), LABELS, model="deeprepair")


@pytest.fixture(scope="module")
def model():
    return cellmend.fit(frame(DIRTY), LABELS, model="deeprepair")


def test_twenty_rows_teach_it_to_mend_typos_blanks_and_shuffled_values(result):
    assert f1(listed(result)) > 0.9
    assert all(applied(result))
    assert "missing" not in result.findings.filter("applied", detector="deeprepair")["kind"]
    accepted = result.answer(accept="sure")
    assert len(applied(accepted)) > 55
    assert all(applied(accepted))
    assert {"typo", "missing", "conflict"} <= set(accepted.findings.filter("applied")["kind"])


def test_it_trains_from_no_labels():
    result = cellmend.clean(frame(DIRTY), model="deeprepair", accept="sure")
    assert f1(listed(result)) > 0.8
    assert len(applied(result)) > 40
    assert all(applied(result))


def test_a_value_that_two_columns_share_is_repaired_in_both(result):
    assert result.table[48, "city"] == result.table[72, "county"] == "FAYETTE"
    assert "other rows with" in result.findings.filter(row=48, column="city")["reason"].item()


def test_a_missing_number_is_estimated_from_its_row_but_never_applied():
    estimated = cellmend.clean(frame(DIRTY), LABELS, model="deeprepair", min_confidence=0.001).findings.filter(
        pl.col("row").is_between(103, 109), column="cost"
    )
    truths = [float(CLEAN[row][6]) for row in range(103, 110)]
    assert estimated["suggestion"].cast(float).to_list() == pytest.approx(truths, abs=120)
    assert estimated["confidence"].max() < 0.05
    assert not estimated["applied"].any()


def test_a_number_that_its_row_does_not_predict_gets_no_estimate(model):
    rng = np.random.default_rng(0)
    table_counts, table = counted([[*row[:6], str(rng.integers(10**6))] for row in CLEAN])
    estimator = type(model.predictor.learned.corrector.estimator)
    assert np.isnan(
        estimator.learn(Rows.of(table_counts, table), np.ones((600, 7), bool), Scales.of(table_counts), rng).errors
    ).all()


def test_two_hundred_columns_work():
    rng = np.random.default_rng(0)
    keys = rng.integers(0, 8, (150, 50)).repeat(4, axis=1)
    clean = np.array([[f"{'abcdefgh'[key] * 3}-{column}" for column, key in enumerate(row)] for row in keys], object)
    wrong = rng.random(clean.shape) < 0.01
    dirty = np.where(wrong, [["#" + text[1:] for text in row] for row in clean], clean)
    header = [f"c{column}" for column in range(200)]
    labels = {row: dict(zip(header, clean[row], strict=True)) for row in range(20)}
    mended = cellmend.clean(frame(dirty.tolist(), header), labels, model="deeprepair", accept="sure").table.to_numpy()
    assert (mended == clean)[wrong].mean() > 0.9
    assert (mended == clean)[~wrong].all()


def test_untrained_weights_find_nothing_useful(model):
    learned, rows = model.predictor.learned, Rows.of(model.table_counts, counted(DIRTY)[1])
    counts, scales = Counts.of(model.table_counts, learned.partners), Scales.of(model.table_counts)
    fresh = RecurrentNetwork.new(describe(rows, counts, scales), np.random.default_rng(0))
    assert f1(flags(replace(learned.detector, network=fresh).probabilities(rows, counts, scales))) < 0.3


def test_the_attribute_classifier_admits_a_value_to_its_own_columns(model):
    proposer = model.predictor.learned.corrector.proposer

    def homes(value):
        return {HEADER[at] for at in np.flatnonzero(proposer.admitted[proposer.space.context.index[value]])}

    assert homes("FAYETTE") == {"city", "county"}
    assert homes("surgery") == {"ward"}
    assert homes(CLEAN[5][3]) == {"zip"}


def test_closest_values_share_the_row_or_else_the_spelling(model):
    assert {text for text, _ in model.closest(CLEAN[5][0], 3)} == set(CLEAN[5][1:4])
    assert model.closest("FAYETE")[0][0] == "FAYETTE"
    assert model.closest("FAYETE", by="context") == []


def test_the_same_seed_and_a_saved_model_give_the_same_findings(model, result, tmp_path):
    predictions = model.predictor.predict(counted(DIRTY)[1]).filter(row=48, column=1)
    assert predictions["confidence"].item() == result.findings.filter(row=48, column="city")["confidence"].item()

    model.save(tmp_path / "clinics.cellmend")
    following = frame(dirty_rows(200, seed=1))
    before, after = (cellmend.clean(following, model=m).findings for m in (model, tmp_path / "clinics.cellmend"))
    assert before["applied"].any() and before.height > 15
    assert before.equals(after)


def test_weights_from_a_release_with_other_networks_are_refitted(model):
    plain = json.loads(json.dumps(models.pack(model.predictor)[0])) | {"version": 0, "learned": "unreadable"}
    refitted = models.unpack("deeprepair", plain, {}, model.table_counts, model.labels, model.checked)
    table = counted(DIRTY)[1]
    assert refitted.predict(table).equals(model.predictor.predict(table))


def test_the_command_line_lists_closest_values_from_a_saved_model(model, cli):
    model.save("clinics.cellmend")
    assert cli("closest", "clinics.cellmend", "FAYETE", "-n", "1").out.split()[1:] == ["FAYETTE"]
    assert len(json.loads(cli("closest", "clinics.cellmend", "surgery", "--json").out)["closest"]) == 5
