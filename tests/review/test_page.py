"""The whole review in Chromium, served by the command."""

import json
import shlex
import zipfile
from datetime import date
from io import BytesIO
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

import cellmend
from cellmend.review.views import VIEWS
from tests.orders import HEADER, orders, read_csv, save
from tests.review.browsing import caught_up, click, correct, download, go, press, settle, steps, type_in
from tests.review.parcels import cleaned, parcels

# Whether any two headings overlap, and the words that are broken across lines in headings and names.
LAYOUT = """() => {
  const heads = [...document.querySelectorAll("th, h1, h2, h3")].filter((head) => head.checkVisibility());
  const spilt = heads.filter((head) => head.scrollWidth > head.clientWidth + 1).map((head) => head.textContent);
  const broken = [];
  for (const head of heads) {
    const texts = document.createTreeWalker(head, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
      }
    }
  }
  return { spilt, broken, wide: document.documentElement.scrollWidth > innerWidth };
}"""
TIDY = {"spilt": [], "broken": [], "wide": False}


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"{selector} cannot be reached by keyboard")


def save_all(page):
    go(page, "download")
    click(page, "#write")
    return Path(page.inner_text("#folder"))


def test_by_keyboard_alone_from_opening_to_a_command_that_works_anywhere_after_a_restart(
    example, serving, tab, cli, monkeypatch
):
    example = example.absolute()
    server, before = serving(example, "--skip", "sku"), example.read_bytes()
    page = tab(server.address)
    expect(page.locator(".title")).to_contain_text("600 rows, 12 columns")
    press(page, "ArrowDown", "r", "z", "y", "ArrowUp", "a")

    press(page, "3")
    tab_to(page, ".grid td")
    press(page, "ArrowDown", "ArrowRight", "ArrowRight", "Enter")
    type_in(page, "Zoë, O'Neil")
    expect(page.locator("#at-1-2")).to_be_focused()

    press(page, "4")
    page.wait_for_selector("#row")
    press(page, "Alt+s", "Enter")
    expect(page.locator("#progress")).to_contain_text("1 row checked")
    expect(page.locator("#state")).to_have_text("✓ Saved")

    press(page, "Alt+5")
    tab_to(page, "#slider")
    press(page, *["ArrowRight"] * 5)
    promised = page.inner_text("#changing")
    expect(page.locator("#toast")).to_contain_text("Set the confidence needed to 95%")
    expect(page.locator("#changing")).to_have_text(promised)
    tab_to(page, "#draw")
    press(page, "Enter", "a", "a", "r", "s")
    expect(page.locator("#precision")).to_contain_text("right: 2 of 3")
    press(page, "7")
    tab_to(page, "#write")
    press(page, "Enter")
    folder, command, taken = Path(page.inner_text("#folder")), page.inner_text("#replay"), steps(page)
    assert "spot check: 2 of 3" in (folder / "report.html").read_text()

    server.kill()
    press(page, "z")
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator("#toast")).to_contain_text("Not saved")

    page = tab(serving(example, "--skip", "sku").address)
    assert steps(page) == taken
    table = download(page, "table")
    assert page.inner_text("#replay") == command
    monkeypatch.chdir(folder)
    assert cli(*shlex.split(command)[1:]).status == 0
    assert Path(shlex.split(command)[-1]).read_bytes() == table != before == example.read_bytes()
    assert read_csv(folder / "orders.cleaned.csv")[2][2] == "Zoë, O'Neil"

    go(page, "history")
    click(page, "#step-1")
    go(page, "download")
    assert not page.locator("#replay").count(), "the command would no longer give what the page shows"


def test_each_file_is_downloaded(hosting, tab):
    page = tab(hosting()[0])
    press(page, "a")
    correct(page, 0, 0, "mine")
    assert b"country:merge" in download(page, "decisions")
    assert all(b"mine" in download(page, kind) for kind in ("labels", "findings", "report"))
    assert zipfile.is_zipfile(BytesIO(download(page, "model")))


def test_a_column_shows_its_type_forms_blanks_errors_and_values(hosting, tab, tmp_path):
    rows = [[*row, f"2024-03-{at % 28 + 1:02}" if at % 6 else "", str(at * at)] for at, row in enumerate(parcels())]
    save(
        tmp_path / "dated.csv", ["parcel", "depot", "country", "score", "weight", "first", "last", "sent", "fee"], rows
    )
    page = tab(hosting(cleaned(tmp_path / "dated.csv", skip="parcel"))[0])
    press(page, "2")
    for column, words in [(0, "not checked"), (2, "format 19"), (2, "U.S.16"), (7, "10 blanks"), (7, "like 2024-03-")]:
        expect(page.locator(f"#column-{column}")).to_contain_text(words)
    assert page.locator("#column-8 .histogram rect").count() > 10 and "% sound" not in page.inner_text("main").lower()
    click(page, "#open-2")
    expect(page.locator("#fixes li")).to_have_count(1)


def test_a_chosen_type_opens_a_fix_and_decides_the_typed_download(hosting, tab, tmp_path):
    rows = [[f"{1000 + at * 7}", f"Mar {at % 28 + 1}, 2024", "many" if at == 3 else f"{at}.5"] for at in range(40)]
    address, session = hosting(cellmend.clean(save(tmp_path / "lots.csv", ["lot", "sent", "fee"], rows)))
    page = tab(address)
    press(page, "2")
    for column, name in [(0, "text"), (1, "date")]:
        settle(page)
        page.select_option(f"#type-{column}", value=name)
        expect(page.locator("#toast")).to_contain_text(f"to {name}. No cell changed.")
    caught_up(page, session)
    click(page, "#open-1", "#accept-all")
    assert b"2024-03-01" in download(page, "table")
    typed = pl.read_parquet(download(page, "typed"))
    assert typed.row(0)[:2] == ("1000", date(2024, 3, 1))
    expect(page.locator("#toast")).to_contain_text("'fee' stays text")
    assert json.loads(download(page, "schema"))["fields"][0] == {"name": "lot", "type": "string"}


@pytest.mark.parametrize("width", [360, 768])
def test_every_view_and_the_report_fit_a_narrow_page_and_paper(hosting, tab, tmp_path, width):
    names = ["parcel", "ReceivingDepotOfRecord", "country_of_first_registration", "score", "weight", "first", "last"]
    page = tab(hosting(cleaned(save(tmp_path / "named.csv", names, parcels())))[0])
    page.set_viewport_size({"width": width, "height": 900})
    press(page, "a")
    report = save_all(page) / "report.html"
    for view in VIEWS:
        go(page, view)
        assert page.evaluate(LAYOUT) == TIDY, view
    page = tab(report.as_uri())
    page.set_viewport_size({"width": width, "height": 900})
    assert page.evaluate(LAYOUT) == TIDY
    page.set_viewport_size({"width": 700, "height": 900})  # A4 less its margins.
    page.emulate_media(media="print")
    assert page.evaluate(LAYOUT) == TIDY


def test_markup_in_cells_headers_and_the_file_name_stays_text(tmp_path, serving, tab):
    markup = """</textarea></td>'"><img src=x onerror=alert(1)><script>alert(2)</script> {{ 7*7 }} &amp; """
    header = [*HEADER[:2], "<b>depot</b>", "*", ""]
    rows = [[a, b, markup + depot, f"{status}\r\nnote", e] for a, b, depot, status, e in orders()]
    table = save(tmp_path / "<img src=x onerror=alert(3)>.csv", header, rows)
    page = tab(serving(table).address)

    def is_plain(page):
        return not page.locator("body img, body script").count() and "<b>depot</b>" in page.inner_text("main")

    assert page.inner_text(".brand bdi") == table.name
    for view in ("fixes?section=applied&only=2", "columns", "table", "teach"):
        go(page, view)
        assert is_plain(page), view
    assert page.input_value("#cell-2").startswith(markup[:20])
    row = int(page.get_attribute("#row", "data-row"))
    press(page, "Enter")
    correct(page, 0, 2, "<img src=x onerror=alert(4)>")
    assert "<img src=x onerror=alert(4)>" in steps(page)[0] and is_plain(page)
    go(page, "verify")
    expect(page.locator("#state")).to_have_text("✓ Saved")
    click(page, "#draw")
    settle(page)
    assert is_plain(page)

    folder = save_all(page)
    assert read_csv(folder / f"{table.stem}.cleaned.csv")[row + 1][3] == rows[row][3], (
        "a confirmed cell keeps its line ends"
    )
    report = tab((folder / "report.html").as_uri())
    assert report.inner_text("h1") == table.name and is_plain(report)
