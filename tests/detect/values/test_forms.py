import random
from datetime import date, timedelta

import polars as pl
import pytest

import cellmend
from tests.detect.values.mended import found, mended, outcome, suggested
from training.mess import booleans, dates, quantities

RNG = random.Random(0)
DAYS = [date(2021, 1, 1) + timedelta(RNG.randrange(700)) for _ in range(200)]
ISO = [str(day) for day in DAYS]
US = [f"{day.month}/{day.day}/{day.year}" for day in DAYS]
AMOUNTS = [f"{RNG.uniform(-300, 2500):.2f}" for _ in range(200)]
SALES = [text.lstrip("-") for text in AMOUNTS]
HEIGHTS = [f"{RNG.randint(160, 200)}cm" for _ in range(200)]
FRACTIONS = [f"{RNG.uniform(0.05, 0.9):.2f}" for _ in range(200)]
AGES = [str(RNG.randint(18, 80)) for _ in range(200)]
ANSWERS = RNG.choices(["Yes", "No"], k=200)
MONTHS = [day.strftime("%B") for day in DAYS]


@pytest.mark.parametrize(
    ("usual", "changes"),
    [
        (ISO, {"14 Mar 2021": "2021-03-14", "June 2nd, 2022": "2022-06-02", "3. März 2021": "2021-03-03"}),
        (ISO, {"25/03/2021": "2021-03-25", "26/03/21": "2021-03-26", "20210704": "2021-07-04"}),
        (
            ISO,
            {
                "13/03/2021": "2021-03-13",
                "14/03/2021": "2021-03-14",
                "15/03/2021": "2021-03-15",
                "04/03/2021": "2021-03-04",
            },
        ),
        (
            ISO,
            {"44300": "2021-04-14", "44301": "2021-04-15", "44302": "2021-04-16", "2021-05-01 00:00:00": "2021-05-01"},
        ),
        (US, {"2021-03-04": "3/4/2021"}),
        (
            AMOUNTS,
            {"12,50": "12.50", "(310.40)": "-310.40", "99.10-": "-99.10", "1,200.00": "1200.00", "5.25 CR": "-5.25"},
        ),
        (AMOUNTS, {f"${number}00": f"{number}00.00" for number in range(1, 7)}),
        (FRACTIONS, {f"{number}5%": f"0.{number}5" for number in range(1, 7)}),
        (HEIGHTS, {"181 cm": "181cm", "177 centimetres": "177cm", "175": "175cm"}),
        (AGES, {"1.7K": "1700", "3K": "3000"}),
        ([f"{int(text) * 997:,}" for text in AGES], {"12500": "12,500", "41 200": "41,200"}),
        ([f"1{text[1:]}5" for text in FRACTIONS], {"1,5": "1.500", "1,234": "1.234"}),
        (ANSWERS, {"y": "Yes", "FALSE": "No", "1": "Yes"}),
        (MONTHS, {"Sept.": "September", "jan": "January"}),
        (["09:15", "14:30", "17:45", "08:00"] * 20, {"2:05 pm": "14:05", "12:10 AM": "00:10"}),
    ],
)
def test_what_reads_one_way_is_written_in_the_columns_form(usual, changes):
    assert mended([*usual, *changes]) == changes
    assert not mended([*usual, *changes.values()])


@pytest.mark.parametrize(
    ("usual", "text", "suggestion"),
    [
        (ISO, "03/04/2021", None),
        (ISO, "2021-02-30", None),
        (ISO, "31 April 2021", None),
        (ISO, "44300", "2021-04-14"),
        (ISO, "2021-03-4", "2021-03-04"),
        (US, "3.4.2021", "3/4/2021"),
        (US, "25/3/2021", "3/25/2021"),
        (HEIGHTS, "6'2\"", "188cm"),
        (HEIGHTS, "1.82 m", "182cm"),
        (SALES, "($310.40)", "-310.40"),
    ],
)
def test_what_needs_an_assumption_is_listed_and_kept(usual, text, suggestion):
    assert found([*usual, text]).select("value", "suggestion", "applied").rows() == [(text, suggestion, False)]


@pytest.mark.parametrize(
    ("usual", "rare"),
    [
        (SALES, ["(79.96)", "(12.00)", "12.5", "<0.5", "1.2E+3"]),
        ([f"${text}" for text in SALES], ["€12.00", "£9.99"]),
        (AGES, ["20s", ">50", "12B", "14K", "7A"]),
        ([f"{text} days" for text in AGES], ["1 day"]),
        ([f"{text} mW" for text in AGES], ["20 MW"]),
        (ISO, ["2021-03-04 14:30", "2021", "99999"]),
        ([day.strftime("%d %b %Y").replace("Sep", "Sept") for day in DAYS], []),
        (AGES, ["7L"]),
        (["Y", "N"] * 50, ["T", "U"]),
        ([name[:3] if name != "September" else "Sept" for name in MONTHS], []),
    ],
)
def test_true_values_that_look_like_another_form_are_left_alone(usual, rare):
    assert found([*usual, *rare]).filter(detector="forms").is_empty()


def test_letters_after_small_numbers_are_not_taken_for_multiples():
    assert not mended([*AGES, "81M", "73B", "12K", "5M", "40B", "14K"])


def test_two_currencies_are_never_dropped():
    assert not mended([*SALES, *(f"{sign}{number}00.00" for sign in "$€" for number in range(1, 7))])


def test_labels_choose_the_form_of_a_whole_column():
    wanted = [day.strftime("%d %b %Y") for day in DAYS]
    labels = {row: {"x": wanted[row]} for row in range(3)}
    result = cellmend.clean(pl.DataFrame({"x": US}), labels=labels, disable=["statistics"])
    assert result.table["x"].to_list() == wanted


def test_labels_drop_a_shared_unit_and_another_unit_is_one_question():
    values, labels = [*HEIGHTS, "6'2\"", "5'9\""], {row: {"x": HEIGHTS[row][:-2]} for row in range(2)}
    result = cellmend.clean(pl.DataFrame({"x": values}), labels=labels, disable=["statistics"])
    assert result.table["x"].to_list() == [*(text[:-2] for text in HEIGHTS), "6'2\"", "5'9\""]
    (fix,) = result.fixes.filter(status="open")["id"]
    result = cellmend.clean(pl.DataFrame({"x": values}), labels=labels, disable=["statistics"], accept=[fix])
    assert result.table["x"].to_list()[-2:] == ["188", "175"]


def test_a_form_that_no_label_shows_is_asked_about():
    values, labels = ["€12K", "€7K", "€45K", "€9K", "€1.5M"] * 10, {0: {"x": "12000"}}
    assert mended(values, labels=labels).keys() == {"€12K", "€7K", "€45K", "€9K"}
    assert suggested(values, labels=labels)["€1.5M"] == "1500000"


def test_a_form_that_the_user_confirms_stays():
    assert not suggested(["14 Mar 2021", "02 Jun 2022", *ISO], labels={0: {"x": "14 Mar 2021"}})


def test_two_forms_with_half_the_column_each_are_asked_about():
    values = ["Yes", "No", "TRUE", "FALSE"] * 20
    assert not mended(values)
    assert len(suggested(values)) == 2


def test_date_formats_with_half_the_column_each_are_asked_about():
    values = [*ISO[:60], *US[60:120]]
    assert not mended(values)
    assert len(found(values)) == 60


@pytest.mark.parametrize(
    "generator",
    [
        booleans.spellings,
        booleans.merged_sources,
        dates.times,
        dates.periods,
        quantities.locales,
        quantities.percentages,
    ],
)
def test_mixed_forms_are_fixed_without_harm(generator):
    def unlabelled(rng):
        return next(messy for messy in iter(lambda: generator(rng), None) if not messy.checked)

    result = outcome(unlabelled)
    assert result.fixed > 0.85 and not result.harmed
    assert outcome(unlabelled, disable=["forms"]).fixed < 0.6


@pytest.mark.parametrize("generator", [*quantities.GENERATORS[:5], *dates.GENERATORS[:3]])
def test_a_second_run_changes_nothing(generator):
    for seed in range(3):
        once = cellmend.clean(pl.DataFrame(generator(random.Random(seed)).dirty), disable=["statistics"]).table
        assert cellmend.clean(once, disable=["statistics"]).table.equals(once)


@pytest.mark.parametrize("generator", [booleans.lookalikes, dates.true_dates, quantities.true_numbers])
def test_lookalikes_are_not_changed(generator):
    assert not outcome(generator, tables=12).harmed
