import json

import pytest

from cellmend.statistics.features import FEATURES, FIRST_STAGE
from cellmend.statistics.prior import shipped
from training.fingerprint import FINGERPRINT, fingerprint


def test_the_features_are_those_that_the_shipped_forests_were_trained_on():
    assert fingerprint() == pytest.approx(json.loads(FINGERPRINT.read_text()), abs=1e-3), "train the prior again"


def test_every_feature_has_a_meaning_and_the_forests_read_no_other():
    assert fingerprint().keys() == FEATURES.keys()
    assert set(shipped().first.names) <= FIRST_STAGE.keys()
    assert {*shipped().second.names, *shipped().ranker.names} <= FEATURES.keys()
