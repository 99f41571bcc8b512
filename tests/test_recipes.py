"""The recipes that run outside Python, exactly as the manual gives them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl

import cellmend
from tests.orders import HEADER, orders, save

ROOT = Path(__file__).parents[1]


def recipe(language):
    return re.search(rf"^```{language}\n(.*?)^```$", (ROOT / "docs/recipes.md").read_text("utf-8"), re.M | re.S)[1]


def run(folder, *words):
    own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    own |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{own['PATH']}", "PRE_COMMIT_HOME": str(folder / "cache")}
    return subprocess.run(words, cwd=folder, env=own, capture_output=True, text=True)


def test_the_pre_commit_hook_stops_a_broken_table(tmp_path):
    (tmp_path / ".pre-commit-config.yaml").write_text(recipe("yaml"))
    (tmp_path / "data").mkdir()
    save(tmp_path / "data/sound.csv", HEADER, orders())
    run(tmp_path, "git", "init")
    run(tmp_path, "git", "add", ".")
    assert run(tmp_path, "pre-commit", "run").returncode == 0
    save(tmp_path / "data/twice.csv", HEADER, orders() * 2)
    run(tmp_path, "git", "add", "data")
    ended = run(tmp_path, "pre-commit", "run")
    assert ended.returncode == 1 and "duplicate-rows" in ended.stdout


def test_the_nightly_job_loads_sound_files_and_leaves_the_others(tmp_path):
    cellmend.fit(ROOT / "examples/orders.csv").save(tmp_path / "orders.cellmend")
    (inbox := tmp_path / "inbox").mkdir()
    shutil.copy(ROOT / "examples/orders_next.csv", inbox / "sound.csv")
    pl.read_csv(inbox / "sound.csv", infer_schema=False).drop("city").write_csv(inbox / "broken.csv")
    assert run(tmp_path, "sh", "-c", recipe("bash")).returncode == 1
    assert [path.name for path in inbox.iterdir()] == ["broken.csv"] and (tmp_path / "reports/broken.html").exists()
    assert pl.read_parquet(tmp_path / "ready/sound.parquet")["quantity"].dtype == pl.Int64
