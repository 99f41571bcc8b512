from cellmend.types.calendar_names import LANGUAGES, STARTS, _index, read_name


def test_the_screen_lets_every_name_of_every_language_through():
    names = [
        (period, code, name) for period in ("month", "weekday") for code in LANGUAGES for name in _index(period, code)
    ]
    assert {name[:3] for *_, name in names} == STARTS
    assert all(read_name(name, period, code) for period, code, name in names)
