"""What a user does on the page, in Playwright."""

import csv
import io
import json

from playwright.sync_api import expect

READY = "#page[aria-busy=false]:not([data-fresh])"


def settle(page):
    """Wait until the page shows the address in its bar, and takes answers."""
    page.wait_for_function(
        "(ready) => document.querySelector(ready)?.dataset.view === (location.hash.match(/[a-z]+/)?.[0] ?? 'fixes')",
        arg=READY,
    )


def press(page, *keys):
    for key in keys:
        settle(page)
        page.keyboard.press(key)
    settle(page)


def click(page, *selectors):
    for selector in selectors:
        settle(page)
        page.click(selector)
    settle(page)


def go(page, address):
    page.evaluate(
        "(hash) => { history.pushState(null, '', hash); dispatchEvent(new Event('popstate')) }", f"#{address}"
    )
    settle(page)


def open_fix(page, key):
    go(page, f"fixes?section={key.partition('/')[0]}&key={key}")
    assert json.loads(page.locator("#accept, #reject").first.get_attribute("data-body"))["keys"] == [key]


def type_in(page, text):
    """Into the dialog that is open."""
    page.fill("#editor textarea", text)
    press(page, "Enter")


def correct(page, row, column, text):
    go(page, f"table?at={row}")
    click(page, f"#at-{row}-{column}")
    type_in(page, text)


def caught_up(page, session):
    """Wait until the model has learned, and the page shows it."""
    expect(page.locator("#top")).to_have_attribute("data-version", str(session.caught_up().version))
    settle(page)


def freeze(page):
    """The page no longer hears of changes, as in the moment between two polls."""
    page.route("**/version?*", lambda route: route.fulfill(body=page.get_attribute("#top", "data-version")))


def screen(page):
    """The text of every cell, as the Table view shows it."""
    go(page, "table")
    rows = []
    while True:
        rows += page.eval_on_selector_all(
            ".grid tbody tr",
            "rows => rows.map(row => [...row.querySelectorAll('td')].map(td => JSON.parse(td.dataset.text)))",
        )
        if not page.locator("#later-rows:enabled").count():
            return rows
        click(page, "#later-rows")


def download(page, kind):
    go(page, "download")
    with page.expect_download() as started:
        page.click(f"#get-{kind}")
    return started.value.path().read_bytes()


def downloaded_table(page):
    return list(csv.reader(io.StringIO(download(page, "table").decode(), newline="")))[1:]


def differing(one, other):
    """The cells in which two tables differ, with the text in the second."""
    return {
        (row, column): new
        for row, pair in enumerate(zip(one, other, strict=True))
        for column, (old, new) in enumerate(zip(*pair, strict=True))
        if old != new
    }


def steps(page):
    go(page, "history")
    return page.locator(".steps li").all_inner_texts()
