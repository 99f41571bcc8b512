"""Time "higher pay never has lower tax" on generated rows, and check that the odd rows are the ones blamed."""

import argparse
import time

import numpy as np
import polars as pl

from cellmend import rules
from cellmend.rules.survey import survey
from cellmend.table import Table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    size, rng = parser.parse_args().rows, np.random.default_rng(0)
    for count in (1, size // 100):
        pay = 10_000 + 3 * rng.permutation(size)
        tax, odd = pay // 2, rng.choice(size, count, replace=False)
        tax[odd] = rng.integers(tax.min(), tax.max(), count)
        table = Table.from_frame(pl.DataFrame({"pay": pay, "tax": tax}).cast(pl.String))
        parsed = rules.parse(["t1&t2&GT(t1.pay,t2.pay)&LT(t1.tax,t2.tax)"], table.names)
        start = time.process_time()
        [found] = survey(parsed, [table].__iter__)
        blamed = found.faults(table)["at"].to_numpy()
        seconds = time.process_time() - start
        print(f"{count} odd rows: {len(blamed)} blamed, {np.isin(blamed, odd).sum()} rightly, {seconds:.1f} s of CPU")


if __name__ == "__main__":
    main()
