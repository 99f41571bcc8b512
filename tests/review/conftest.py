import re
import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest
import uvicorn

from cellmend.review.export import Invocation
from cellmend.review.guard import AccessGuard, AccessKeys
from cellmend.review.routes import routes
from cellmend.review.server import listen
from cellmend.review.session import Session
from tests.review.parcels import cleaned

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
    """Open a review in this process, by default of the parcels. It learns in a thread, unless told not to."""
    opened, threads = [], []

    def start(result=None, learning=True, folder=tmp_path / "kept"):
        opened.append(Session(result or cleaned(tmp_path / "parcels.csv"), folder))
        if learning:
            threads.append(threading.Thread(target=opened[-1].keep_learning))
            threads[-1].start()
        return opened[-1]

    yield start
    for session in opened:
        session.close()
    for thread in threads:
        thread.join()


@pytest.fixture
def hosting(reviewing):
    """Serve such a review from this process, which is quicker than the command. Gives its address and its session."""
    running = []

    def start(result=None):
        session, listener = reviewing(result), listen(0)
        keys, path = AccessKeys(listener.getsockname()[1]), session.scan.source.path
        app = AccessGuard(routes(session, Invocation(str(path), f"cleaned{path.suffix}"), keys.token), keys)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        running.append((server, threading.Thread(target=server.run, args=[[listener]])))
        running[-1][1].start()
        return keys.address(keys.token), session

    yield start
    for server, thread in running:
        server.should_exit = server.force_exit = True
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
        page.on("request", lambda asked: asked.url.removeprefix("blob:").startswith(home) or faults.append(asked.url))
        page.on("response", lambda answer: answer.status < 500 or faults.append(answer.url))
        page.goto(address)
        if address.startswith("http"):
            page.wait_for_selector("#page[aria-busy=false] main")
        return page

    yield visit
    context.close()
    assert not faults
