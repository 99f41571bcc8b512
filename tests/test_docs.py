"""The examples in the manual and in docstrings. One that cannot run, such as one for a cluster, is fenced py or sh."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FENCE = re.compile(r"^```(python|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODULES = [
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts)
    for path in sorted(ROOT.glob("src/**/*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if FENCE.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_a_pages_examples_run_in_order(page, cli, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("*.cleaned.*"))
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in FENCE.finditer(text):
        if block[1] == "python":
            above = "\n" * text.count("\n", 0, block.start(2))  # A traceback then names the page's own line.
            exec(compile(above + block[2], page, "exec"), names)
        else:
            for command in re.findall(r"^\$ cellmend (.*)", block[2], re.MULTILINE):
                outcome = cli(*shlex.split(command, comments=True))
                found_too_much = command.startswith("check") and outcome.status == 1
                assert outcome.status == 0 or found_too_much, f"cellmend {command}\n{outcome.err}"


@pytest.mark.parametrize("module", MODULES)
def test_a_modules_examples_print_what_they_show(module):
    failed, attempted = doctest.testmod(importlib.import_module(module))
    assert attempted and not failed
