"""In Chromium: a step changes what it says and nothing else, in one tab or two."""

import json
import random

from playwright.sync_api import expect

from tests.review.browsing import (
    caught_up,
    click,
    correct,
    differing,
    downloaded_table,
    freeze,
    go,
    open_fix,
    press,
    screen,
    settle,
    steps,
    type_in,
)
from tests.review.parcels import COUNTRY, DOTTED, ROWS, SCORE, SMUDGED, SPACED, SWAP, WORDY, parcels


def test_it_opens_on_what_was_done_and_the_best_fix_and_one_answer_settles_it(hosting, tab):
    page = tab(hosting()[0])
    expect(page.locator("h1")).to_have_text("3 cells changed. 3 fixes to answer.")
    expect(page.locator("#description")).to_have_text("Merge 2 spellings in country into USA")
    assert page.locator("#changes a").all_inner_texts() == ["U.S. → USA", "US␣of␣A → USA"]
    before = screen(page)
    assert set(differing(parcels(), before)) == {(row, 1) for row in SPACED}
    press(page, "1", "a")
    expect(page.locator("h1")).to_have_text("22 cells changed. 2 fixes to answer.")
    assert differing(before, screen(page)) == {(row, 2): "USA" for row in DOTTED + WORDY}


def test_a_spelling_leaves_its_cluster_and_the_target_is_edited(hosting, tab):
    page = tab(hosting()[0])
    before = screen(page)
    open_fix(page, COUNTRY)
    click(page, "#edit-target")
    type_in(page, "United States")
    assert differing(before, screen(page)) == {(row, 2): "United States" for row in DOTTED + WORDY}
    press(page, "z")
    open_fix(page, COUNTRY)
    click(page, "#reject-change-1", "#accept")
    assert differing(before, screen(page)) == {(row, 2): "USA" for row in DOTTED}


def test_many_fixes_are_accepted_at_once(hosting, tab):
    page = tab(hosting()[0])
    click(page, "#pick-all", "#pick-2", "#accept-picked")
    expect(page.locator("#toast")).to_have_text("Accepted 2 fixes. 23 cells changed.")
    press(page, "z")
    click(page, "#accept-all")
    expect(page.locator("h1")).to_have_text("28 cells changed. No fix is open.")


def test_a_column_and_all_that_is_applied_are_accepted_at_once(hosting, tab):
    address, session = hosting()
    page = tab(address)
    page.select_option("#only", label="score")
    expect(page.locator("#fixes li")).to_have_count(1)
    click(page, "#accept-all")
    assert session.now.work.policy.answers.accepted == {"score:guess"}
    go(page, "fixes?section=applied")
    click(page, "#accept-all")
    expect(page.locator("#toast")).to_contain_text("No cell changed")
    assert session.now.work.policy.answers.accepted == {"score:guess", "depot:spaces"}


def test_corrected_cells_change_no_others_and_what_is_learned_opens_as_a_fix(hosting, tab):
    address, session = hosting()
    page, rows = tab(address), parcels()
    before = screen(page)
    for row in (0, 1, 2):
        correct(page, row, 4, rows[row][4].removesuffix(" kg"))
    caught_up(page, session)
    expect(page.locator("#at-3-4")).to_have_class("doubted")  # The view follows the learning.
    assert downloaded_table(page) == (after := screen(page))
    assert set(differing(before, after)) == {(0, 4), (1, 4), (2, 4)}

    go(page, "fixes?only=4")
    expect(page.locator("#fixes .new")).to_have_count(1)
    press(page, "a")
    assert [row[4] for row in screen(page)] == [row[4].removesuffix(" kg") for row in rows]
    go(page, "history")
    click(page, "#step-1", "#step-2", "#step-3")
    caught_up(page, session)
    assert set(differing(before, screen(page))) == {(row, 4) for row in range(3, ROWS)}, (
        "the answer outlives the labels"
    )


def test_accepting_one_cell_changes_no_other_with_the_same_value(hosting, tab):
    address, session = hosting()
    page = tab(address)
    before = screen(page)
    open_fix(page, SCORE)
    click(page, "#accept-cell-0")
    caught_up(page, session)
    assert differing(before, downloaded_table(page)) == {(SMUDGED[0], 3): "97%"}


def test_undoing_the_middle_of_three_answers_changes_only_its_cells_and_redo_restores_them(hosting, tab):
    page = tab(hosting()[0])
    for key in (COUNTRY, SCORE, SWAP):
        open_fix(page, key)
        press(page, "a")
    answered = screen(page)
    go(page, "history")
    click(page, "#step-2")
    expect(page.locator("#toast")).to_contain_text("2 cells changed")
    assert differing(answered, screen(page)) == {(row, 3): "9x%" for row in SMUDGED}
    go(page, "history")
    click(page, "#step-2")
    assert screen(page) == answered


def test_an_answer_to_what_another_tab_decided_is_refused_and_undo_keeps_to_its_own_tab(hosting, tab):
    address, session = hosting()
    one, other = tab(address), tab(address)
    freeze(other)
    press(one, "a")
    press(other, "r")
    expect(other.locator("#toast")).to_contain_text("Not saved: another tab has decided this")
    expect(other.locator("h1")).to_contain_text("22 cells changed")
    press(other, "z")
    assert session.now.steps == (1,)

    go(other, "table")
    click(other, "#at-0-0")
    correct(one, 0, 0, "first")
    type_in(other, "second")
    expect(other.locator("#toast")).to_contain_text("another tab has decided this")

    go(one, "verify")
    click(one, "#draw")
    go(other, "verify")
    click(one, "#original")
    click(other, "#right")
    expect(other.locator("#toast")).to_contain_text("has been decided since")

    go(one, "teach"), caught_up(one, session), go(other, "teach")
    click(one, "#confirm")
    click(other, "#confirm")
    expect(other.locator("#toast")).to_contain_text("another tab has answered")
    assert len(steps(one)) == 5 and screen(one)[0][0] == "first"


def test_a_view_follows_another_tab_and_takes_no_answer_in_the_moment_that_it_changes(hosting, tab):
    address, session = hosting()
    one, other = tab(address), tab(address)
    other.evaluate("""new MutationObserver((_, watch) => {
        watch.disconnect();
        document.querySelector("#accept").click();
    }).observe(document.querySelector("#page"), { childList: true })""")
    press(one, "a")
    expect(other.locator("#toast")).to_contain_text("The page has just changed")
    expect(other.locator("h1")).to_have_text(one.inner_text("h1"))
    assert session.now.steps == (1,)


def test_a_corrected_cell_is_not_asked_about_in_the_spot_check(hosting, tab):
    page = tab(hosting()[0])
    go(page, "verify")
    click(page, "#draw")
    row = json.loads(page.get_attribute("#right", "data-body"))["row"]
    correct(page, row, 1, "My value")
    go(page, "verify")
    click(page, "#right", "#right")
    expect(page.locator("#precision")).to_contain_text("right: 2 of 3")
    assert screen(page)[row][1] == "My value"


def test_a_double_click_is_one_action(hosting, tab):
    address, session = hosting()
    page = tab(address)

    def twice(selector):
        """With the pause of a slow hand, in which the page is drawn again."""
        box = page.locator(selector).bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for count in (1, 2):
            settle(page)
            page.mouse.down(click_count=count), page.mouse.up(click_count=count)
        settle(page)

    twice("#reject")
    go(page, "teach")
    twice("#skip")
    assert session.now.steps == (1, 2)
    twice("#undo")
    assert session.now.steps == (1,)

    go(page, "table")
    click(page, "#at-0-0")
    save = page.locator("#editor .primary").bounding_box()
    press(page, "Escape")
    spot = [save["x"] + 10, save["y"] + 10]
    twice("#" + page.evaluate("([x, y]) => document.elementFromPoint(x, y).closest('td').id", spot))
    expect(page.locator("#editor textarea")).to_be_focused()
    assert len(session.now.entries) == 2


def test_history_shows_the_difference_and_whether_a_step_stands(hosting, tab):
    page, long = tab(hosting()[0]), "a long remark that goes on " * 12
    correct(page, 0, 0, long + "to the north")
    correct(page, 0, 0, long + "to the south")
    newer, older = steps(page)
    assert "to the north → …" in newer and "to the south" in newer and "stands" in newer
    assert "overridden by a later step" in older
    click(page, "#step-1", "#step-1")
    expect(page.locator("#toast")).to_have_text("Redone: Corrected parcel, line 2. No cell changed.")


def test_after_random_steps_and_undos_in_two_tabs_the_download_is_the_screen(hosting, tab):
    address, session = hosting()
    pages, chance = [tab(address), tab(address)], random.Random(0)
    freeze(pages[1])
    for _ in range(30):
        page = chance.choice(pages)
        if chance.random() < 0.5:
            go(
                page,
                chance.choice(
                    ["fixes", "fixes", "fixes?section=applied", "fixes?section=accepted", "history", "table"]
                ),
            )
        controls = page.locator("main [data-post]:enabled, #undo:enabled, #redo:enabled, .grid td")
        if count := controls.count():
            settle(page)
            controls.nth(chance.randrange(count)).dispatch_event("click")
            if page.locator("#editor[open]").count():
                type_in(page, chance.choice(["12.5", "", "=1+1", "Zoë, O'Neil"]))
                press(page, "Escape")
            settle(page)
    caught_up(pages[0], session)
    assert len(session.now.entries) > 10 and any(entry.undone for entry in session.now.entries)
    assert downloaded_table(pages[0]) == screen(pages[0]) == screen(pages[1]) != parcels()
