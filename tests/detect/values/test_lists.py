import json
import random

import pytest

from tests.detect.values.mended import mended, outcome, suggested
from training.mess import lists

RNG = random.Random(0)
TAGS = [RNG.sample(["hiking", "pottery", "chess", "baking", "theatre"], RNG.randint(1, 3)) for _ in range(200)]


@pytest.mark.parametrize("write", ["; ".join, "|".join, json.dumps])
def test_items_are_mended_and_the_rest_of_the_cell_is_kept(write):
    odd, truth = write(["potery", "juggling", "CHESS"]), write(["pottery", "juggling", "chess"])
    assert mended([*map(write, TAGS), odd]) == {odd: truth}


def test_separators_get_the_usual_spacing():
    assert mended([*map(", ".join, TAGS), "chess,juggling ,baking"]) == {
        "chess,juggling ,baking": "chess, juggling, baking"
    }


def test_the_order_of_items_is_no_error():
    assert not suggested([*map(", ".join, TAGS)])


def test_most_generated_items_are_mended_and_only_by_this_detector():
    with_it, without = outcome(lists.tag_lists), outcome(lists.tag_lists, disable=["lists"])
    assert with_it.suggested > 0.6 > without.suggested
    assert with_it.harmed == 0
