from dataclasses import replace

import numpy as np
import pytest

import cellmend
from cellmend import engine, rules
from cellmend.neural.holodetect.detector import ALPHAS
from cellmend.neural.holodetect.model import HoloDetect
from cellmend.neural.holodetect.network import HighwayNetwork
from cellmend.neural.holodetect.representation import EMBEDDED, WIDE
from cellmend.neural.rows import Rows
from tests.neural.clinics import CLEAN, DIRTY, HEADER, LABELS, applied, counted, dirty_rows, f1, flags, frame, listed

RULES = ["clinic -> city"]


@pytest.fixture(scope="module")
def model():
    return cellmend.fit(frame(DIRTY), LABELS, RULES, model="holodetect")


def test_the_network_alone_finds_the_errors_and_untrained_weights_do_not(model):
    judge, table = model.predictor, counted(DIRTY)[1]
    assert f1(flags(judge.probabilities(table))) > 0.9
    assert judge.learned.detector.alpha in ALPHAS

    rows = Rows.of(model.table_counts, table)
    fresh = HighwayNetwork.new(judge.representation.describe(rows, *rows.every_cell()), 7, np.random.default_rng(0))
    untrained = replace(judge.learned, detector=replace(judge.learned.detector, network=fresh))
    assert f1(flags(replace(judge, learned=untrained).probabilities(table))) < 0.3


def test_a_cell_has_every_representation_of_table_7(model):
    representation = replace(model.predictor.representation, rules=tuple(rules.parse(RULES, HEADER)))
    rows = Rows.of(model.table_counts, counted(DIRTY)[1])
    right, wrong = 24, 48
    cells = representation.describe(rows, np.array([right, wrong]), np.array([1, 1]))
    assert cells.embedded.shape == (2, len(EMBEDDED), 50)
    assert cells.wide.shape == (2, len(WIDE) + (len(HEADER) - 1) + len(RULES))
    assert (cells.embedded[0] != cells.embedded[1]).any(axis=1).all()
    for feature in (WIDE.index("neighbourhood"), WIDE.index("3-gram"), WIDE.index("frequency"), len(WIDE)):
        assert cells.wide[1, feature] < cells.wide[0, feature]
    assert cells.wide[1, -1] > cells.wide[0, -1]


def test_with_no_labels_it_trains_from_weak_supervision_and_hands_over_to_the_repairer():
    result = cellmend.clean(frame(DIRTY), rules=RULES, model="holodetect")
    assert f1(listed(result)) > 0.8
    assert len(applied(result)) > 30
    assert all(applied(result))


def test_a_saved_model_gives_the_same_findings_on_the_next_table(model, tmp_path):
    model.save(tmp_path / "clinics.cellmend")
    following = frame(dirty_rows(200, seed=1))
    before, after = (cellmend.clean(following, model=m).findings for m in (model, tmp_path / "clinics.cellmend"))
    assert before.height > 10
    assert before.equals(after)


def test_rows_that_it_was_fitted_to_are_judged_alike_in_the_next_table(model):
    again = model.predictor.probabilities(counted(DIRTY[::-1])[1], counted=False)[::-1]
    assert again == pytest.approx(model.predictor.probabilities(counted(DIRTY)[1]), abs=1e-3)


def test_chunks_are_judged_as_the_whole_table_is(model):
    table = counted(DIRTY)[1]
    parts = [model.predictor.probabilities(table.take(np.arange(*span))) for span in ((0, 0), (0, 1), (1, 600))]
    assert np.vstack(parts) == pytest.approx(model.predictor.probabilities(table), abs=1e-3)


def test_the_policy_shows_the_tables_own_noise(model):
    policy = model.policy("LINDEN")
    assert "q" in next(iter(policy)).new
    assert all(old in "LINDEN" for old, _ in policy)
    assert sum(policy.values()) == pytest.approx(1)


@pytest.mark.parametrize("name", ["holodetect", "deeprepair"])
@pytest.mark.parametrize(
    "table", [frame(CLEAN[:12]), frame([]), frame(CLEAN).select("city")], ids=["12", "0", "narrow"]
)
def test_a_table_too_small_to_train_on_is_refused(name, table):
    with pytest.raises(cellmend.InputError, match="too small to train a network on"):
        cellmend.clean(table, model=name)


def test_the_network_alone_overwrites_nothing(model):
    table_counts, table = counted(CLEAN)
    unlabelled = engine.learn(table_counts, (), table.take(np.arange(0)))
    sure = np.zeros((600, 7))
    sure[:, 4] = 1

    class Alarmed(HoloDetect):
        def probabilities(self, chunk, counted=True):
            return sure

    predictions = Alarmed(unlabelled, (), model.predictor.learned).predict(table)
    assert predictions.height == 600
    assert set(predictions["change"]) == {"replacement"}
