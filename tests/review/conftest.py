import re
import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest

import cellmend
from cellmend.review.desk import Review

EXAMPLES = Path(__file__).parents[2] / "examples"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(EXAMPLES / "orders.csv", "orders.csv"))


@pytest.fixture
def reviewing(tmp_path):
    """Open a review in this process. It learns in a thread, unless told not to."""
    opened, threads = [], []

    def start(table, learning=True, **options):
        opened.append(Review(cellmend.clean(table, **options), tmp_path / "kept"))
        if learning:
            threads.append(threading.Thread(target=opened[-1].keep_learning))
            threads[-1].start()
        return opened[-1]

    yield start
    for review in opened:
        review.close()
    for thread in threads:
        thread.join()


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen
    address: str

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture(scope="module")
def serving():
    """Start `cellmend review` in the table's folder, as a user would."""
    started = []

    def start(table, *options):
        command = [sys.executable, "-m", "cellmend", "review", table.name, "--no-browser", *options]
        process = subprocess.Popen(command, cwd=table.parent, stdout=subprocess.PIPE, text=True)
        started.append(Server(process, "".join(re.findall(r"http\S+", process.stdout.readline()))))
        assert started[-1].address, "the review did not start"
        return started[-1]

    yield start
    for server in started:
        server.kill()


@pytest.fixture(scope="module")
def browser(absent):
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        absent("Chromium", "sudo apt-get install chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def tab(browser):
    """Open an address in a new tab. A script error, a dialog or a request to another server fails the test."""
    context, faults = browser.new_context(), []

    def visit(address):
        page, home = context.new_page(), address.partition("?")[0]
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda asked: asked.url.startswith(home) or faults.append(asked.url))
        page.goto(address)
        if address.startswith("http"):
            page.wait_for_selector("#page[aria-busy=false] main")
        return page

    yield visit
    context.close()
    assert not faults
