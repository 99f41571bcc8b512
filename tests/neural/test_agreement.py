import polars as pl
import pytest

import cellmend
from cellmend.detect.predictions import Prediction
from cellmend.neural.agreement import with_agreement
from cellmend.table import PREDICTIONS
from tests.neural.clinics import CHECKED, CLEAN, DIRTY, RARE_TRUTHS, with_rare_truths

TABLE, TRUTH = with_rare_truths(DIRTY), with_rare_truths(CLEAN)


@pytest.fixture(scope="module", params=["holodetect", "holodetect labelled", "deeprepair", "deeprepair labelled"])
def result(request):
    model, *labelled = request.param.split()
    labels = {row: TRUTH.row(row, named=True) for row in CHECKED} if labelled else None
    return cellmend.clean(TABLE, labels, model=model)


def test_rare_true_values_are_left_alone_while_typos_are_repaired(result):
    assert result.table.select(*RARE_TRUTHS).equals(TABLE.select(*RARE_TRUTHS))
    changed = result.findings.filter("applied").select("row", "column", "suggestion").rows()
    assert len(changed) > 20
    assert all(TRUTH[row, column] == text for row, column, text in changed)


def test_every_suggestion_is_in_one_fix_that_is_applied_whole_or_not_at_all(result):
    suggested = result.findings.drop_nulls("suggestion").group_by(id="fix").agg(pl.len(), pl.col("applied").mean())
    joined = result.fixes.join(suggested, "id")
    assert len(joined) == len(result.fixes) == len(suggested)
    assert joined["cells"].to_list() == joined["len"].to_list()
    assert joined["applied"].to_list() == [status != "open" for status in joined["status"]]


def test_an_answer_changes_the_cells_of_its_fix_and_no_others(result):
    asked, made = (result.fixes.filter(status=status)["id"][0] for status in ("open", "applied"))
    expected = result.table.clone()
    for fix, new in ((asked, "suggestion"), (made, "value")):
        for row, column, text in result.findings.filter(fix=fix).select("row", "column", new).rows():
            expected[row, column] = text
    answered = result.answer(accept=asked, reject=made)
    assert not expected.equals(result.table)
    assert answered.table.fill_null("").equals(expected.fill_null(""))


def predictions(*columns, **fields):
    usual = Prediction(1.0, "typo", "why", "new", 1.0, "correction", "any", "fix", "action")._replace(**fields)
    return pl.DataFrame([(0, column, *usual) for column in columns], PREDICTIONS, orient="row")


@pytest.mark.parametrize("default", [{"suggestion": "other"}, {"confidence": 0.6}, {"change": "replacement"}], ids=str)
def test_a_suggestion_is_only_asked_unless_the_default_model_would_apply_it(default):
    assert with_agreement(predictions(0), predictions(0))["change"].item() == "correction"
    assert with_agreement(predictions(0), predictions(0, **default))["change"].item() == "replacement"


def test_a_shifted_row_moves_whole_when_the_network_flags_one_of_its_cells():
    shift = predictions(0, 1, 2, whole_row=True)
    assert with_agreement(predictions(1, whole_row=True), shift).equals(shift)
    assert with_agreement(predictions(), shift).is_empty()
