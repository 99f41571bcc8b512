"""The main flow, the keys and the slider in Firefox, driven over WebDriver BiDi."""

import json
import re
import shutil
import subprocess
import time
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.orders import read_csv
from tests.review.browsing import READY, differing
from tests.review.parcels import DOTTED, WORDY, parcels

ENTER, END = "\ue007", "\ue010"
PATIENCE_SECONDS = 60
# Firefox looks up no name, so it reaches nothing but the review.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "browser.download.folderList": 2}


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers = socket, count()
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(PATIENCE_SECONDS))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def find(self, selector, part):
        expression = f"JSON.stringify(document.querySelector({json.dumps(selector)})?.{part} ?? null)"
        found = self.call(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=False
        )
        return json.loads(found["result"]["value"])

    def shows(self, selector, text=""):
        """Wait until the page takes answers and this part of it has the text."""
        wait_for(lambda: self.find(READY, "id") and self.find(selector, f"innerText.includes({json.dumps(text)})"))

    def act(self, kind, actions):
        self.shows("main")
        self.call(
            "input.performActions", context=self.context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def type(self, keys):
        self.act("key", [{"type": move, "value": key} for key in keys for move in ("keyDown", "keyUp")])

    def drag(self, selector, *shares):
        """Press at the first of these shares of its width, move through the others, and let go."""
        self.shows(selector)
        box = self.find(selector, "getBoundingClientRect()")
        y = round(box["y"] + box["height"] / 2)
        first, *others = (
            {"type": "pointerMove", "x": round(box["x"] + each * box["width"]), "y": y} for each in shares
        )
        self.act("pointer", [first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}])


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@pytest.fixture
def firefox(absent, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        absent("Firefox", "sudo apt-get install firefox-esr")
    (profile := tmp_path / "profile").mkdir()
    preferences = PREFERENCES | {"browser.download.dir": str(tmp_path)}
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    )
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, open_timeout=PATIENCE_SECONDS) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_the_main_flow_the_keys_and_the_slider(hosting, firefox, tmp_path):
    address, session = hosting()
    firefox.call("browsingContext.navigate", context=firefox.context, url=address, wait="complete")
    for key, heading in [("a", "3 cells changed. 3 fixes"), ("r", "22 cells changed. 2 fixes"), ("z", "1 fix to")]:
        firefox.shows("h1", heading)
        firefox.type(key)
    firefox.shows("h1", "2 fixes")

    firefox.type("3")
    firefox.drag("#at-0-0", 0.5)
    firefox.shows("#editor[open]")
    firefox.type("Zoë" + ENTER)
    firefox.shows("#toast", "Corrected parcel, line 2. 1 cell changed.")

    firefox.type("4")
    firefox.shows("#row")
    firefox.type("?")
    firefox.shows("#tally", "1 not sure")

    firefox.drag("#to-verify", 0.5)
    firefox.drag("#slider", 0.79, 0.2, 0.79)
    firefox.shows("#state", "✓ Saved")
    assert firefox.find("#needed", "innerText") == "90%" and len(session.now.entries) == 3
    firefox.type(END)
    firefox.shows("#toast", "Set the confidence needed to 100%. 3 cells changed.")

    firefox.type("7")
    firefox.drag("#get-table", 0.5)
    wait_for(lambda: (tmp_path / "cleaned.csv").exists() and (tmp_path / "cleaned.csv").stat().st_size)
    changes = {(0, 0): "Zoë"} | {(row, 2): "USA" for row in DOTTED + WORDY}
    assert differing(parcels(), read_csv(tmp_path / "cleaned.csv")[1:]) == changes
