import json
import random
import subprocess
import sys

import pytest

from cellmend.shell import command_line


@pytest.mark.parametrize("shell", ["posix", "powershell", "cmd"])
def test_ordinary_names_are_quoted_alike_for_every_shell(shell):
    words = ["May's orders (2).csv", "--delimiter", ";", "-o", "out/a.csv", "R&D,x", "@home", "Köln"]
    expected = """"May's orders (2).csv" --delimiter ";" -o out/a.csv "R&D,x" "@home" "Köln\""""
    assert command_line(words, shell) == expected


@pytest.mark.parametrize(
    ("word", "powershell", "cmd"),
    [
        (r"C:\My data\a.csv", r'"C:\My data\a.csv"', r'"C:\My data\a.csv"'),
        ("it's $5", "'it''s $5'", '"it\'s $5"'),
        ("%PATH%", '"%PATH%"', '""^%"PATH"^%""'),
        ('7" & up', "'7\" & up'", '"7"" & up"'),
    ],
)
def test_nothing_is_expanded_in_windows_shells(word, powershell, cmd):
    assert (command_line([word], "powershell"), command_line([word], "cmd")) == (powershell, cmd)


def test_sh_reads_back_any_words():
    rng = random.Random(0)
    words = ["".join(rng.choices("a- \t\n'\"`$\\!%&;|<>()*?~#=é", k=rng.randrange(5))) for _ in range(300)]
    line = command_line([sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *words], "posix")
    assert json.loads(subprocess.run(["sh", "-c", line], capture_output=True, check=True).stdout) == words
