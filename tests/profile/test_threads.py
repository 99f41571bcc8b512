import os
import subprocess
import sys

COUNT_THREADS = """
import threading
from cellmend.profile.threads import LEAST_LENGTH, sparing_a_core, spread

def on_this_thread():
    return spread(lambda _: threading.get_ident(), range(2), LEAST_LENGTH) == [threading.get_ident()] * 2

with sparing_a_core():
    print(on_this_thread())
print(on_this_thread())
"""


def test_on_two_cores_work_is_not_spread_while_a_core_is_spared():
    two_cores = os.environ | {"POLARS_MAX_THREADS": "2"}  # polars reads it once, on import.
    printed = subprocess.check_output([sys.executable, "-c", COUNT_THREADS], env=two_cores, text=True)
    assert printed.split() == ["True", "False"]
