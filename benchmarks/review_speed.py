"""Time clicks in the review page, in Chromium, while the model learns behind it.

    python benchmarks/review_speed.py DATA

The long table is the first 100,000 rows of real/batting.csv, with a slip or a blank in 1% of its cells.
"""

import argparse
import csv
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

ROWS, SPOILED, ROUNDS = 100_000, 0.01, 10
# The time from a click until the new view is painted, the server's part of it, and whether the model was learning.
CLICK = """async (selector) => {
  const page = document.querySelector("#page");
  const learning = () => document.querySelector("#state").classList.contains("busy");
  const before = learning();
  performance.clearResourceTimings();
  const start = performance.now();
  if ("fresh" in page.dataset || page.ariaBusy === "true" || !document.querySelector(selector)) return null;
  await new Promise((resolve) => {
    const watch = new MutationObserver(() => page.ariaBusy === "false" && (watch.disconnect(), resolve()));
    watch.observe(page, { attributeFilter: ["aria-busy"] });
    document.querySelector(selector).click();
  });
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const total = performance.now() - start;
  const asked = performance.getEntriesByType("resource").filter((r) => r.startTime >= start && !/version/.test(r.name));
  return [total, asked.reduce((sum, r) => sum + r.responseStart - r.requestStart, 0), before || learning()];
}"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]


def write_long(source, target):
    chance = random.Random(0)

    def spoil(text):
        at = chance.randrange(len(text) + 1)
        return text[: at + 1] + text[at:] if chance.random() < 0.8 else ""

    with source.open(newline="") as given, target.open("w", newline="") as made:
        lines, writer = csv.reader(given), csv.writer(made)
        writer.writerow(next(lines))
        for line in islice(lines, ROWS):
            writer.writerow(spoil(text) if chance.random() < SPOILED else text for text in line)


def click_through(page):
    times = defaultdict(list)

    def click(name, selector):
        page.wait_for_selector("#page[aria-busy=false]:not([data-fresh])")
        if timed := page.evaluate(CLICK, f"{selector}:not(:disabled)"):
            times[name].append(timed)
            page.wait_for_timeout(150)

    for _ in range(ROUNDS):
        for view in ("Columns", "Table", "Verify", "History", "Fixes"):
            click(f"open {view}", f"#to-{view.lower()}")
        click("next fix", "#next")
        click("take out one cell", "#reject-cell-0")
        click("accept a fix", "#accept")
        click("undo", "#undo")
        click("open Teach", "#to-teach")
        click("show a row", "#hurry")
        click("confirm a row", "#confirm")
    return times


def time_learning(page):
    """Seconds from confirming a row until the page shows what the model learned from it."""
    page.click("#to-teach")
    page.wait_for_selector("#page[data-view=teach][aria-busy=false] #state:not(.busy)")
    start = time.perf_counter()
    page.evaluate(CLICK, "#confirm")
    page.wait_for_selector("#state:not(.busy)")
    return time.perf_counter() - start


def measure(browser, table):
    command, start = [sys.executable, "-m", "cellmend", "review", table, "--no-browser"], time.perf_counter()
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        page.goto(re.search(r"http\S+", server.stdout.readline())[0])
        page.wait_for_selector("h1")
        opened, found = time.perf_counter() - start, page.inner_text("h1")
        learned = time_learning(page)
        times = click_through(page)
    finally:
        server.terminate()
        usage = os.wait4(server.pid, 0)[2]
    print(f"\n{table.name}: {found} Open in {opened:.1f} s; ", end="")
    print(f"a row learned in {learned:.1f} s; server peak {usage.ru_maxrss / 1024:.0f} MB")
    print(
        f"{'ms from click to paint':30}{'median':>8}{'p95':>8}{'worst':>8}{'server median':>15}{'while learning':>16}"
    )
    times["all"] = [row for clicks in times.values() for row in clicks]
    for name, rows in times.items():
        total, served, learning = np.array(rows, float).T
        figures = "".join(f"{figure:8.0f}" for figure in np.percentile(total, [50, 95, 100]))
        print(f"{name:30}{figures}{np.median(served):15.0f}{f'{learning.sum():.0f} of {len(rows)}':>16}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        short, long = Path(folder, "hospital.csv"), Path(folder, "batting.csv")
        shutil.copy(data / "pairs/hospital/dirty.csv", short)
        write_long(data / "real/batting.csv", long)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for table in (short, long):
            measure(browser, table)


if __name__ == "__main__":
    main()
