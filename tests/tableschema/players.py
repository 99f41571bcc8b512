"""A table whose every column is written for people, and the values that it stands for."""

import random
from datetime import date, timedelta
from decimal import Decimal

import polars as pl


def players(rows=150, seed=0):
    rng, texts, values = random.Random(seed), [], []
    for row in range(rows):
        joined, fee = date(2020, 1, 1) + timedelta(rng.randrange(900)), rng.randrange(11, 99)
        height, wage, fit = rng.randrange(160, 200), Decimal(rng.randrange(90000, 900000)) / 100, rng.random() < 0.5
        same = {"licence": f"{rng.randrange(900):05}", "card": str(10**18 + row * 7919), "foot": rng.choice("LRB") * 4}
        values.append(
            {"id": row + 1, "joined": joined, "fee": fee * 10**5, "height": height, "wage": wage, "fit": fit, **same}
        )
        texts.append(
            {
                "id": str(row + 1),
                "joined": f"{joined:%b} {joined.day}, {joined.year}",
                "fee": f"€{fee / 10:g}M",
                "height": f"{height}cm",
                "wage": f"${wage:,.2f}",
                "fit": "Yes" if fit else "No",
                **same,
            }
        )
    return pl.DataFrame(texts), values
