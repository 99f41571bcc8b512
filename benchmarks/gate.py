"""How often `cellmend check` fails a sound file, and how often it stops a broken one.

    python benchmarks/gate.py FOLDER_OF_CSV_FILES

A model is fitted on one part of each table, and parts of other sizes are checked against it. A random split shuffles
the rows first. A time-ordered split sorts them by the first column of dates or years, or else keeps the file's order.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import cellmend

FITTED_SHARE = 0.6
SIZES = (1, 10, 100, None)  # None is all the other rows.
MAX_ERRORS = 0.02


def in_time_order(table: pl.DataFrame, model: cellmend.Model) -> pl.DataFrame:
    for name, kind in model.types.items():
        if kind.name == "date":
            keys = [str(kind.value(text) or "") for text in table[name].fill_null("")]
        elif table[name].str.contains(r"^(19|20)\d\d$").mean() == 1:
            keys = table[name].fill_null("").to_list()
        else:
            continue
        return table[sorted(range(table.height), key=keys.__getitem__)]
    return table


def broken(table: pl.DataFrame, rng: random.Random) -> Iterator[tuple[str, pl.DataFrame]]:
    filled = [column.name for column in table if column.null_count() < table.height / 2]
    one, other = rng.sample(filled, 2)
    yield "a column missing", table.drop(one)
    yield "no rows", table.clear()
    yield "a column blank", table.with_columns(pl.lit("").alias(one))
    yield "loaded twice", pl.concat([table, table])
    yield "two columns traded", table.with_columns(table[one].alias(other), table[other].alias(one))
    numbers = [table[name].cast(pl.Float64, strict=False) for name in filled]
    if numbers := [each for each in numbers if each.null_count() < table.height / 2 and each.n_unique() > 10]:
        yield "numbers times 100", table.with_columns((rng.choice(numbers) * 100).round(6).cast(pl.String))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--faults-only", action="store_true", help="also break each table, and switch off the slow statistics"
    )
    options = parser.parse_args()
    disable = ["statistics"] * options.faults_only
    tried, failed = Counter[str](), Counter[str]()

    def count(what: str, happened: object) -> None:
        tried[what] += 1
        failed[what] += bool(happened)

    for path in sorted(options.folder.glob("*.csv")):
        table, rng = pl.read_csv(path, infer_schema=False), random.Random(path.name)
        cut, shuffled = int(FITTED_SHARE * table.height), table.sample(fraction=1, shuffle=True, seed=0)
        for split in ("random", "time-ordered"):
            if split == "random":
                rows = shuffled
                model = on_random = cellmend.fit(rows[:cut], disable=disable)
            else:
                rows = in_time_order(table, on_random)
                model = cellmend.fit(rows[:cut], disable=disable)
            for size in SIZES:
                result = cellmend.clean(later := rows[cut:][:size], model=model)
                over = result.outlook.findings - result.usual > MAX_ERRORS * later.height * later.width
                count(f"sound, {split}: called broken", result.faults)
                count(f"sound, {split}, {size or 'all'} rows: over {MAX_ERRORS:.0%} of cells listed", over)
                count(f"sound, {split}: failed either way", over or result.faults)
                if over:
                    worst = result.groups.row(0, named=True)
                    print(
                        f"{path.name}, {split}, {later.height} rows: {worst['column']}: {worst['reason']}", flush=True
                    )
                for fault in result.faults:
                    print(f"{path.name}, {split}, {later.height} rows: {fault.message}", flush=True)
            for name, spoiled in broken(rows[cut:][:200], rng) if split == "random" and options.faults_only else ():
                count(f"broken, {name}: called broken", cellmend.clean(spoiled, model=model).faults)
    for what in sorted(tried):
        print(f"{what:70}{failed[what]:4} of {tried[what]:3}")


if __name__ == "__main__":
    main()
