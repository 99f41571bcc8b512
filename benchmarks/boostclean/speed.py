"""Time one default fit on a task. Run it under `taskset -c 0`, then `taskset -c 0,1`, to compare cores.

python -m benchmarks.boostclean.speed TASKS_FOLDER census
"""

import resource
import sys
import time
from pathlib import Path

from benchmarks.boostclean.tasks import TASKS
from cellmend.ml import BoostClean

if __name__ == "__main__":
    rows, labels = next(task for task in TASKS if task.name == sys.argv[2]).read(Path(sys.argv[1]))
    wall, cpu = time.perf_counter(), time.process_time()
    plan = BoostClean().fit(rows, labels).plan_
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU, {peak:.0f} MB")
    print(f"{plan.candidates} candidates, {plan.trainings} trainings")
