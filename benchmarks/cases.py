"""Score cellmend, with default settings, on small tables whose right outcome is known. Text is compared exactly.

    python benchmarks/cases.py DATA/cases/mess/*
    python benchmarks/cases.py --answers 5 DATA/cases/taught/*

A case is a folder with dirty.csv. It has clean.csv if anything is wrong, and labels.csv if the user corrected some
cells, which are then left out of the score.

    fixed       wrong cells that hold their true value afterwards
    suggested   wrong cells whose finding has the true value
    harmed      cells changed to anything but their true value, and labelled cells that do not hold their label
    alarms      correct cells that were listed
"""

import argparse
import csv
import statistics
from pathlib import Path

from judge import answer_fixes, read


def score_case(case: Path, answers: int = 0) -> dict[str, int]:
    import cellmend

    header, dirty = read(case / "dirty.csv")
    clean = read(case / "clean.csv")[1] if (case / "clean.csv").exists() else dirty
    labels = case / "labels.csv" if (case / "labels.csv").exists() else None
    lines = csv.DictReader(labels.read_text(encoding="utf-8").splitlines()) if labels else []
    labelled = {(int(line["row"]), header.index(line["column"])) for line in lines}
    result = answer_fixes(
        lambda **said: cellmend.clean(case / "dirty.csv", labels=labels, **said),
        lambda row, column, value: value == clean[row][header.index(column)],
        answers,
    )
    found = {
        (row, header.index(column)): new
        for row, column, new in result.findings.select("row", "column", "suggestion").iter_rows()
    }
    counts = dict.fromkeys(("cells", "errors", "fixed", "suggested", "harmed", "alarms"), 0)
    for r, row in enumerate(result.table.iter_rows()):
        for c, value in enumerate(row):
            was, now, truth = dirty[r][c], value or "", clean[r][c]
            if (r, c) in labelled:
                counts["harmed"] += now != truth
                continue
            counts["cells"] += 1
            counts["errors"] += was != truth
            counts["fixed"] += was != truth == now
            counts["suggested"] += was != truth == found.get((r, c))
            counts["harmed"] += now not in (was, truth)
            counts["alarms"] += was == truth and (r, c) in found
    return counts


def score(cases: list[Path], answers: int = 0) -> dict[str, float]:
    """`fixed` and `suggested` are mean shares over the cases that have errors."""
    scores = []
    for case in cases:
        scores.append(counts := score_case(case, answers))
        if counts["errors"] or counts["harmed"] or counts["alarms"]:
            print(f"{case.name[:30]:30}", *(f"{key} {count:<6}" for key, count in counts.items()), flush=True)
    dirty = [counts for counts in scores if counts["errors"]]
    return {
        **{key: statistics.fmean(c[key] / c["errors"] for c in dirty) for key in ("fixed", "suggested") if dirty},
        "harmed": sum(counts["harmed"] for counts in scores),
        "cases_harmed": sum(counts["harmed"] > 0 for counts in scores),
        "cases": len(scores),
        "alarm_pct": 100 * sum(counts["alarms"] for counts in scores) / sum(counts["cells"] for counts in scores),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--answers", type=int, default=0, help="fixes that the user accepts or rejects")
    args = parser.parse_args()
    print(*(f"{key} {round(value, 3)}" for key, value in score(args.cases, args.answers).items()), sep=", ")
