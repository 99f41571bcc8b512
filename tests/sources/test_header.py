import pytest

from cellmend.sources.header import find_header

ROWS = [["East", "4", "May", "x1"], ["West", "7", "May", "x2"], ["East", "2", "June", "x3"]] * 3
NAMES = ["branch", "loans", "month", "code"]


@pytest.mark.parametrize(
    "above",
    [
        [],
        [["Loans"]],
        [["Loans", "", "", ""], ["", "", "", ""]],
        [["Report", "Loans"], ["Printed", "3 May"], []],
        [["Loans", "in May", "printed today"], []],
        [["Where", "", "When", ""]],
    ],
)
def test_titles_above_the_header_are_passed_over(above):
    assert find_header([*above, NAMES, *ROWS]) == len(above)


@pytest.mark.parametrize("header", [["", "", "", "code"], ["", "2019", "2020", "2021"], [*NAMES, "note"]])
def test_a_sparse_numeric_or_wide_first_line_is_still_the_header(header):
    assert find_header([header, *ROWS]) == 0
