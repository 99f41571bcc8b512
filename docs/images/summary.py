"""Draw summary.svg from the command's real output: `uv run python docs/images/summary.py`."""

import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.text import Text

HERE = Path(__file__).resolve().parent
COMMAND = "cellmend clean examples/donations.csv"

with TemporaryDirectory() as folder:
    shutil.copytree(
        HERE.parents[1] / "examples", Path(folder, "examples"), ignore=shutil.ignore_patterns("*.cleaned.*")
    )
    coloured = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm-256color", "NO_COLOR": ""}
    done = subprocess.run(
        [sys.executable, "-m", *COMMAND.split()], cwd=folder, env=coloured, capture_output=True, check=True
    )

text = Text.from_ansi(f"$ {COMMAND}\n{done.stdout.decode().rstrip()}")
console = Console(file=io.StringIO(), record=True, width=max(map(len, text.plain.splitlines())))
console.print(text)
picture = console.export_svg(title="", unique_id="summary")
# rich links a web font. Without it the reader's own monospace font is used, and nothing is fetched.
(HERE / "summary.svg").write_text(re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL), "utf-8")
