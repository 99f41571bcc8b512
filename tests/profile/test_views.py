import numpy as np

from cellmend.profile.numbers import Numbers


def test_a_column_settles_its_own_decimal_mark():
    numbers, parsed = Numbers.of(["12,50", "1.234,00", "0,125"], np.ones(3, int))
    assert parsed.tolist() == [12.5, 1234, 0.125]
    assert numbers.write(7) == "7,00"


def test_amounts_of_money_are_numbers_and_are_written_as_their_column_is():
    numbers, parsed = Numbers.of(["$1,200.50", "$7.00", "($15.25)"], np.ones(3, int))
    assert parsed.tolist() == [1200.5, 7, -15.25]
    assert numbers.write(5400) == "$5,400.00"
