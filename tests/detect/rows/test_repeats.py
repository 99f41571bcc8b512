from tests.tables import drawn, findings

IDS = [f"C{1000 + row}" for row in range(300)]


def test_of_two_rows_with_one_key_the_one_out_of_order_is_found():
    table = {"id": [*IDS[:40], IDS[200], *IDS[41:]], "weight": drawn([f"{n}.5" for n in range(30, 90)])}
    assert findings(table).keys() == {(40, "id")}


def test_a_row_that_repeats_whole_is_not_blamed_on_its_key():
    weights = drawn([f"{n}.5" for n in range(30, 90)])
    assert not findings({"id": [*IDS, IDS[10]], "weight": [*weights, weights[10]]})
