"""A table of orders with three plain typos, and the means to keep it in every source."""

import csv
import json
import random
import sqlite3
from contextlib import closing

import openpyxl
import polars as pl

from cellmend.table import EDITS

HEADER = ["order", "depot_code", "depot", "status", "amount"]
DEPOTS = {"D14": "Thornfield Wharf", "D58": "Millbrook Yard", "D93": "Copperhill Dock"}
TYPOS = {7: ("D14", "Thornfeild Wharf"), 90: ("D58", "Milbrook Yard"), 151: ("D93", "Copperhill Docc")}
REPAIRS = [(row, "depot", typo, DEPOTS[code]) for row, (code, typo) in TYPOS.items()]


def orders(typos=True, rows=200, seed=0):
    rng, table = random.Random(seed), []
    for row in range(rows):
        code = rng.choice(list(DEPOTS))
        code, depot = TYPOS.get(row, (code, DEPOTS[code]))
        status, amount = rng.choice(["packed", "shipped", "returned"]), f"{rng.randrange(1000, 9999) / 100:.2f}"
        table.append([f"{row + 33:05}", code, depot if typos else DEPOTS[code], status, amount])
    return table


def repairs(result):
    return result.findings.filter("applied").select("row", "column", "value", "suggestion").rows()


def edits(*cells):
    return pl.DataFrame(list(cells), EDITS, orient="row")


def cells(scan):
    return [list(row) for row in pl.concat(scan.frames(edits())).rows()]


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def write_csv(path, lines):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(lines)
    return path


def save(path, header, rows):
    """Write typed rows in the format that the suffix names. A database gets one table, `orders`, keyed by column 0."""
    match path.suffix:
        case ".csv":
            write_csv(path, [header, *rows])
        case ".jsonl":
            path.write_text("".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows))
        case ".json":
            path.write_text(json.dumps([dict(zip(header, row, strict=True)) for row in rows], indent=1))
        case ".parquet":
            pl.DataFrame(rows, header, orient="row", infer_schema_length=None).write_parquet(path)
        case ".xlsx":
            book = openpyxl.Workbook()
            for row in [header, *rows]:
                book.active.append(row)
            book.save(path)
        case ".db":
            with closing(sqlite3.connect(path)) as link, link:
                names = [f'"{name}"' for name in header]
                link.execute(f"create table orders ({', '.join(names)}, primary key ({names[0]}))")
                link.executemany(f"insert into orders values ({', '.join('?' * len(header))})", rows)
    return path
