"""A small table whose fixes are the same whatever the built-in detectors come to find."""

import cellmend
from cellmend import Fix, RowCheck, Signal, ValueCheck, by_row
from cellmend.detect.builtin import DETECTORS
from tests.orders import save

HEADER = ["parcel", "depot", "country", "score", "weight", "first", "last"]
DEPOTS = ["Thornfield Wharf", "Millbrook Yard", "Copperhill Dock"]
ROWS = 60
SPACED = [3, 20, 41]  # The depot has two spaces, which is fixed unasked.
DOTTED, WORDY = list(range(0, 48, 3)), [1, 13, 25]  # The two other spellings of USA.
SMUDGED, UNKNOWN, SWAPPED = [5, 50], 7, [9, 33]

SPACES, COUNTRY, SCORE, SWAP = "applied/depot:spaces", "open/country:merge", "open/score:guess", "open/swap"


def parcels():
    rows = [
        [f"P{row:03}", DEPOTS[row % 3], "USA", f"{60 + row % 37}%", f"{10 + row}.{row % 9 + 1} kg", "Ada", "Okafor"]
        for row in range(ROWS)
    ]
    for row in SPACED:
        rows[row][1] = rows[row][1].replace(" ", "  ")
    for column, text, where in [(2, "U.S.", DOTTED), (2, "US of A", WORDY), (3, "9x%", SMUDGED), (3, "x%", [UNKNOWN])]:
        for row in where:
            rows[row][column] = text
    for row in SWAPPED:
        rows[row][5:] = ["Okafor", "Ada"]
    return rows


class Scripted:
    name = "scripted"

    def fit(self, table):
        merge = Signal("format", "it names the USA", "USA", fix=Fix("merge", "Merge", "spelling", "into USA"))
        guess = Signal("typo", "it is near 97%", "97%", fix=Fix("guess", "Correct"))
        said = {"U.S.": merge, "US of A": merge, "9x%": guess, "x%": Signal("typo", "it is no score")}
        for column in (2, 3):
            yield ValueCheck(column, lambda texts: {text: said[text] for text in texts if text in said})
        yield RowCheck(self.swaps)

    def swaps(self, chunk):
        rows = [at for at, text in enumerate(chunk.columns[5].texts()) if text == "Okafor"]
        fix = Fix("swap", "Swap first and last in", "row", whole_row=True)
        for column, text in ((5, "Ada"), (6, "Okafor")):
            yield by_row(column, dict.fromkeys(rows, Signal("misplaced", "the names are swapped", text, fix=fix)))


def cleaned(path, rows=None, **options):
    """The table is written first, unless it is there. Of the built-in detectors, only three are kept."""
    if rows or not path.exists():
        save(path, HEADER, rows or parcels())
    others = {"statistics", *(detector.name for detector in DETECTORS)} - {"text", "forms", "conversions"}
    return cellmend.clean(path, detectors=[Scripted()], disable=others, **options)
