"""In Chromium: teaching, correcting, searching and the slider."""

import openpyxl
import pytest
from playwright.sync_api import expect

import cellmend
from tests.orders import save
from tests.review.browsing import caught_up, click, correct, go, press, settle, steps
from tests.review.parcels import HEADER, SPACED, cleaned, parcels


def shown_row(page):
    settle(page)
    return int(page.get_attribute("#row", "data-row"))


def test_a_question_mark_marks_a_cell_as_not_sure(hosting, tab):
    address, session = hosting()
    page = tab(address)
    go(page, "teach")
    page.focus("#cell-0")
    page.keyboard.type("?")
    page.fill("#cell-4", "?")
    page.fill("#cell-6", "Who")
    page.keyboard.type("?")
    expect(page.locator("#tally")).to_contain_text("2 not sure")
    press(page, "Enter")
    labels = {label.column: label.truth for label in session.now.work.labels}
    assert labels.keys() == {1, 2, 3, 5, 6} and labels[6] == "Who?"

    caught_up(page, session)
    for column in range(len(HEADER)):
        page.focus(f"#cell-{column}")
        page.keyboard.type("?")
    press(page, "Enter")
    second, first = steps(page)
    assert "Not sure of any cell" in second and "not sure of 2 cells" in first and "nothing wrong" not in first


def test_the_next_row_has_what_was_learned_and_undo_brings_back_the_undone_row(hosting, tab):
    page, rows = tab(hosting()[0]), parcels()
    go(page, "teach")
    taught = []
    for _ in range(3):
        taught.append(shown_row(page))
        page.fill("#cell-4", rows[taught[-1]][4].removesuffix(" kg"))
        press(page, "Enter")
        page.wait_for_selector("#row")
    assert page.input_value("#cell-4") == rows[shown_row(page)][4].removesuffix(" kg")
    expect(page.locator("#effect")).to_contain_text("weight")
    press(page, "Alt+z")
    assert shown_row(page) == taught[-1]


def test_it_says_that_teaching_can_stop_only_before_a_row_with_no_doubt(hosting, tab):
    address, session = hosting()
    page = tab(address)
    for row in (2, 4, 8, 10, 11):
        go(page, f"teach?row={row}")
        assert not page.locator("#quiet").count()
        press(page, "Enter")
    caught_up(page, session)
    go(page, "teach?row=14")
    expect(page.locator("#quiet")).to_be_visible()
    go(page, "teach?row=15")
    assert not page.locator("#quiet").count()


def test_typing_is_kept_through_another_view_a_reload_and_another_tabs_step(hosting, tab):
    address, session = hosting()
    page, other = tab(address), tab(address)
    go(page, "teach")
    row = shown_row(page)
    page.fill("#cell-0", "half typed ")
    expect(page.locator(".entry:has(#cell-0) .padding")).to_have_text("It ends with white space")
    press(page, "Alt+3", "4")
    page.reload()
    assert (shown_row(page), page.input_value("#cell-0")) == (row, "half typed ")
    page.focus("#cell-0")
    press(page, "Home", "ArrowRight")
    go(other, "fixes?section=applied")
    press(other, "a")
    caught_up(page, session)
    page.keyboard.type("!")
    assert page.input_value("#cell-0") == "h!alf typed "


@pytest.mark.parametrize(("key", "code"), [("ß", "KeyS"), ("Ω", "KeyZ"), ("£", "Digit3")])
def test_a_character_typed_with_option_on_a_mac_is_no_shortcut(hosting, tab, key, code):
    address, session = hosting()
    page = tab(address)
    press(page, "a", "4")
    page.fill("#cell-0", "")
    pressed = {"type": "keyDown", "key": key, "code": code, "text": key, "modifiers": 1}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", pressed)
    settle(page)
    assert page.locator("#row").count() and session.now.steps == (1,)


def test_a_cell_that_cannot_be_written_is_refused_with_the_reason(hosting, tab, tmp_path):
    def refusal(result, row, column, text):
        page = tab((hosted := hosting(result))[0])
        correct(page, row, column, text)
        assert not hosted[1].now.entries
        hosted[1].close()
        return page.inner_text("#editor .problem")

    book = openpyxl.Workbook()
    for line in [["item", "count", "twice"], *([f"item {at}", at, f"=B{at + 2}*2"] for at in range(9))]:
        book.active.append(line)
    book.save(tmp_path / "sums.xlsx")
    assert "formula" in refusal(cellmend.clean(tmp_path / "sums.xlsx"), 1, 2, "7")
    assert "cannot hold 'lots'; it holds values of type number" in refusal(
        cellmend.clean(tmp_path / "sums.xlsx"), 1, 1, "lots"
    )

    rows = parcels()
    rows[2].pop()
    short = cleaned(tmp_path / "short.csv", rows, encoding="cp1252")
    assert "in line 4, as the line ends before this field" in refusal(short, 2, 6, "Okafor")
    assert "text in the encoding cp1252" in refusal(short, 1, 6, "Łukasz")


def test_the_slider_dragged_away_and_back_takes_no_step(hosting, tab):
    address, session = hosting()
    page = tab(address)
    go(page, "verify")
    box = page.locator("#slider").bounding_box()
    start, y = box["x"] + 8 + (box["width"] - 16) * 0.8, box["y"] + box["height"] / 2
    page.mouse.move(start, y), page.mouse.down(), page.mouse.move(box["x"] + 20, y)
    expect(page.locator("#state")).to_have_text("Saving…")
    page.mouse.move(start, y), page.mouse.up()
    expect(page.locator("#state")).to_have_text("✓ Saved")
    assert page.inner_text("#needed") == "90%" and not session.now.entries

    page.focus("#slider")
    press(page, "End")
    assert page.inner_text("#changing") == "0"
    expect(page.locator("#toast")).to_have_text(f"Set the confidence needed to 100%. {len(SPACED)} cells changed.")


def test_a_search_finds_and_marks_corrected_accented_and_padded_text_and_a_line_can_be_gone_to(hosting, tab, tmp_path):
    rows = parcels()
    rows[30][5] = "José"
    page = tab(hosting(cleaned(tmp_path / "named.csv", rows))[0])
    correct(page, 55, 6, "Lindqvist")

    def marks(text):
        page.fill("#search", text)
        press(page, "Enter")
        return page.locator(".grid mark").all_inner_texts(), page.locator(".grid tbody th").all_inner_texts()

    assert marks("jose") == (["José"], ["line 32"])
    assert marks("lindq") == (["Lindq"], ["line 57"])
    assert marks("P007 ") == (["P007"], ["line 9"])
    page.fill("#place", "47")
    press(page, "Enter")
    expect(page.locator(".grid .current th")).to_have_text("line 47")
    expect(page.locator(".grid .current th")).to_be_in_viewport()
    page.fill("#place", "4700")
    press(page, "Enter")
    expect(page.locator("main .problem")).to_have_text("No row of data is at line 4700.")


def test_other_scripts_are_shown_as_text_and_spaces_that_would_hide_as_signs(hosting, tab, tmp_path):
    texts = ["می\u200cخواهم", "👩\u200d👩\u200d👧", "10\xa0kg", " ", "end "]
    table = save(tmp_path / "texts.csv", ["id", "text"], list(enumerate(texts)))
    page = tab(hosting(cellmend.clean(table, skip="text"))[0])
    go(page, "table")
    assert page.locator("td[data-column='1']").all_text_contents() == [*texts[:3], "␣", "end␣"]
    click(page, "#at-3-1")
    expect(page.locator("#editor .padding")).to_have_text("Holds only white space")
