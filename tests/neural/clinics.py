"""A table of visits to clinics with known errors, and the plumbing to give it to a network."""

import random

import numpy as np
import polars as pl

from cellmend import engine
from cellmend.table import Label, Table

HEADER = ["clinic", "city", "county", "zip", "ward", "hours", "cost"]
SYLLABLES = ["BAR", "DEN", "MOR", "LIN", "TAV", "SHE", "KOL", "WIN", "PER", "GAD", "HUL", "RIS"]


def clean_rows(rows=600, seed=0):
    """FAYETTE is the city and the county of clinic 0, the city of clinic 1 and the county of clinic 2."""
    names, rng = random.Random(0), random.Random(seed)
    words = names.sample([a + b + c for a in SYLLABLES for b in SYLLABLES for c in ("TON", "FIELD", "BURG")], 72)
    clinics = [[f"{words[at]} CLINIC", words[24 + at], words[48 + at], str(35000 + 37 * at)] for at in range(24)]
    clinics[0][1] = clinics[0][2] = clinics[1][1] = clinics[2][2] = "FAYETTE"
    table = []
    for row in range(rows):
        hours = rng.uniform(5, 95)
        ward = rng.choice(["surgery", "maternity", "cardiology"])
        table.append([*clinics[row % 24], ward, f"{hours:.1f}", f"{40 * hours + rng.gauss(0, 30):.2f}"])
    return table


def dirty_rows(rows=600, seed=0):
    """Row 48 misspells FAYETTE as a city and row 72 as a county. Rows 100 to 109 lack their cost."""
    clean, rng = clean_rows(rows, seed), random.Random(seed)
    dirty = [list(row) for row in clean]
    for turn, row in enumerate(rng.sample(range(110, rows), rows // 8)):
        column = rng.randrange(4)
        text = clean[row][column]
        typo = text.replace(rng.choice(text), "q")
        dirty[row][column] = (typo, typo, "", clean[row - 7][column])[turn % 4]
    dirty[48][1], dirty[72][2] = "FAYETTq", "FAYEqTE"
    for row in range(100, 110):
        dirty[row][6] = ""
    return dirty


CLEAN, DIRTY = clean_rows(), dirty_rows()
ERRORS = {(r, name) for r, row in enumerate(DIRTY) for c, name in enumerate(HEADER) if row[c] != CLEAN[r][c]}
CHECKED = [100, 101, 102, *range(200, 217)]
LABELS = {row: dict(zip(HEADER, CLEAN[row], strict=True)) for row in CHECKED}


def frame(rows, header=HEADER):
    return pl.DataFrame(rows, dict.fromkeys(header, pl.String), orient="row")


def counted(rows, header=HEADER):
    table = Table.from_frame(frame(rows, header))
    return engine.count(lambda: [table]), table


def taught(checked=CHECKED):
    """The counts, labels and checked rows of the dirty table."""
    table_counts, table = counted(DIRTY)
    labels = tuple(Label(r, c, DIRTY[r][c], CLEAN[r][c]) for r in checked for c in range(len(HEADER)))
    return table_counts, labels, table.take(np.array(checked, np.int64))


def f1(flagged):
    """Of (row, column name) pairs, outside the checked rows."""
    flagged, errors = ({cell for cell in cells if cell[0] not in CHECKED} for cells in (flagged, ERRORS))
    return 2 * len(flagged & errors) / (len(flagged) + len(errors))


def flags(probabilities):
    return {(row, HEADER[column]) for row, column in np.argwhere(probabilities > 0.5).tolist()}


def listed(result):
    return set(result.findings.select("row", "column").rows())


def applied(result):
    """The unchecked cells that were changed: whether each now holds its truth."""
    changed = result.findings.filter("applied").select("row", "column", "suggestion").rows()
    return [CLEAN[row][HEADER.index(name)] == text for row, name, text in changed if row not in CHECKED]


RARE_TRUTHS = {
    "lot": {130: "020A", 260: "031B", 390: "020A", 520: "007C"},
    "paid": {140: "(79.96)", 270: "(24.50)", 400: "(79.96)"},
    "dose": {150: "0.5", 280: "0.5", 410: "7.5", 540: "50"},
}


def with_rare_truths(rows):
    """The rows with three more columns. Each has a few true values that are one small edit from a common one."""
    rng = random.Random(0)
    common = {"lot": ["020", "031", "007", "112"], "paid": ["79.96", "24.50", "12.00"], "dose": ["5", "75", "10"]}
    return frame(rows).with_columns(
        pl.Series(name, [rare.get(row) or rng.choice(common[name]) for row in range(len(rows))])
        for name, rare in RARE_TRUTHS.items()
    )
