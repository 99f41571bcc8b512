import random

import numpy as np
import polars as pl
import pytest

from cellmend import rules
from cellmend.errors import InputError
from cellmend.rules import similar
from cellmend.rules import survey as surveying
from cellmend.rules.survey import survey
from tests.rules.test_conflicts import random_rows, random_rule, table_of

PAY_AND_TAX = "t1&t2&GT(t1.pay,t2.pay)&LT(t1.tax,t2.tax)"


def in_chunks(table, size):
    return lambda: (table.take(np.arange(at, min(at + size, len(table)))) for at in range(0, len(table) or 1, size))


def faults(text, rows, names):
    table = table_of(rows, names)
    [found] = survey(rules.parse([text], names), lambda: [table])
    return found.faults(table)


def test_any_chunking_gives_the_same_faults_and_every_violation_has_a_row_at_fault():
    rng = random.Random(1)
    for _ in range(35):
        table, (rule, _) = table_of(random_rows(rng, rng.choice([0, 1, 25, 25]))), random_rule(rng)
        chunks = in_chunks(table, rng.choice([4, 9]))
        [whole], [streamed] = survey([rule], lambda: [table]), survey([rule], chunks)  # noqa: B023
        found = whole.faults(table)
        pieces = [
            streamed.faults(c).with_columns(at=pl.Series(c.rows).gather(streamed.faults(c)["at"])) for c in chunks()
        ]
        assert pl.concat(pieces).rows() == found.rows(), rule.text
        assert (streamed.tested, streamed.violations) == (whole.tested, len(found)), rule.text
        counts = rules.violations(rule, table)
        assert counts[found["at"].to_numpy()].all() and counts.any() == (len(found) > 0), rule.text


def test_an_order_blames_the_odd_rows_and_not_the_thousands_they_conflict_with():
    rows = [[str(20_000 + 7 * i), str(4_000 + i)] for i in range(5_000)]
    rows[100][1], rows[3_000][1], rows[4_000][1] = "99999", "12", "8040"
    found = faults(PAY_AND_TAX, rows, ["pay", "tax"])
    assert found["at"].to_list() == [100, 3_000, 4_000]
    assert "conflicts with 4899 of the others" in found["evidence"][0]


def test_a_dependency_blames_the_minority_and_cites_the_majority():
    rows = [["35233", "birmingham"]] * 47 + [["35233", "boston"], ["02108", "boston"], ["35233", ""]]
    [(at, _, evidence, usual)] = faults("zip -> city", rows, ["zip", "city"]).rows()
    assert (at, usual) == (47, "birmingham")
    assert evidence == "47 of the 48 rows with zip '35233' have city 'birmingham'"


def test_evenly_matched_rows_share_the_blame_and_get_no_suggestion():
    found = faults("k -> v", [["1", "a"], ["1", "b"]], ["k", "v"])
    assert found.select("at", "blame", "usual").rows() == [(0, 0.5, None), (1, 0.5, None)]


def test_only_the_repeats_of_a_unique_value_are_at_fault():
    assert faults("id unique", [["1"], ["2"], ["1"], [""], [""], ["1"]], ["id"])["at"].to_list() == [2, 5]


def test_a_later_chunk_settles_how_the_dates_of_an_earlier_one_are_read():
    table = table_of([["01/03/2020", "05/02/2020"], ["25/01/2020", "26/01/2020"]], ["start", "end"])
    [found] = survey(rules.parse(["start <= end"], table.names), in_chunks(table, 1))
    assert found.violations == 1


def test_an_order_over_too_many_combinations_is_refused_but_a_dependency_is_not(monkeypatch):
    monkeypatch.setattr(surveying, "MOST_COMBINATIONS", 50)
    table = table_of([[str(i), str(i)] for i in range(100)], ["pay", "tax"])
    with pytest.raises(InputError, match="needs the whole table at once"):
        survey(rules.parse([PAY_AND_TAX], table.names), in_chunks(table, 10))
    assert survey(rules.parse(["pay -> tax"], table.names), in_chunks(table, 10))[0].violations == 0


def test_a_similarity_among_too_many_look_alikes_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(similar, "MAX_PAIRS", 1_000)
    with pytest.raises(InputError, match=r"rule t1&t2&SIM.*add an EQ"):
        faults("t1&t2&SIM(t1.code,t2.code)", [[f"customer {i:05}"] for i in range(100)], ["code"])
