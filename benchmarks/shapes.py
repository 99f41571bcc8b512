"""Write tables of shapes that are hard on a cleaner, for measuring time and memory.

python benchmarks/shapes.py FOLDER [--scale 0.1] [--only wide distinct]
"""

import argparse
import uuid
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator
from wordfreq import top_n_list

ANSWERS = (
    ("Yes", "No", "Don't know"),
    ("Strongly agree", "Agree", "Neutral", "Disagree", "Strongly disagree"),
    ("Never", "Rarely", "Sometimes", "Often", "Always"),
)


def letters(count: int, length: int, rng: Generator) -> pl.Series:
    return pl.Series(rng.integers(97, 123, (count, length), np.uint8).view(f"S{length}").ravel()).cast(pl.String)


def skewed(values: int, rows: int, rng: Generator) -> pl.Series:
    return letters(values, 7, rng).gather(rng.zipf(1.3, rows) % values)


def one_of(texts: tuple[str, ...], rows: int, rng: Generator) -> pl.Series:
    return pl.Series(texts).gather(rng.integers(len(texts), size=rows))


def phrases(rows: int, length: int, rng: Generator) -> pl.Series:
    words = tuple(word for word in top_n_list("en", 20_000) if word.isalpha() and len(word) > 2)
    return one_of(words, rows * length, rng).reshape((rows, length)).arr.join(" ")


def wide(scale: float, rng: Generator) -> pl.DataFrame:
    """200 rows of 2,000 columns of answers and small numbers"""
    return pl.DataFrame(
        {
            f"q{at}": rng.integers(11, size=200) if at % 2 else one_of(ANSWERS[at % 3], 200, rng)
            for at in range(int(2000 * scale))
        }
    )


def distinct(scale: float, rng: Generator) -> pl.DataFrame:
    """200,000 rows of five columns in which no value repeats"""
    rows = int(200_000 * scale)
    street = phrases(rows, 1, rng).str.to_titlecase() + one_of((" St", " Ave", " Rd", " Dr"), rows, rng)
    return pl.DataFrame(
        {
            "id": [str(uuid.UUID(bytes=rng.bytes(16), version=4)) for _ in range(rows)],
            "hash": [rng.bytes(20).hex() for _ in range(rows)],
            "address": pl.Series(rng.integers(1, 10_000, rows)).cast(pl.String) + " " + street,
            "value": rng.normal(100, 30, rows),
            "note": phrases(rows, 5, rng),
        }
    )


def names(scale: float, rng: Generator) -> pl.DataFrame:
    """100,000 distinct names of companies. A tenth are variants of another, which three rows then hold"""
    count = int(90_000 * scale)
    usual = phrases(count, 2, rng).str.to_titlecase() + one_of((" Inc", " LLC", " Ltd", ""), count, rng)
    some = usual[: count // 18]
    variants = [some.str.to_uppercase(), some.str.slice(0, 4) + some.str.slice(5)]
    return pl.concat([usual, some, some, *variants]).shuffle(0).to_frame("company")


def long_text(scale: float, rng: Generator) -> pl.DataFrame:
    """10,000 texts of 200 words"""
    rows = int(10_000 * scale)
    return pl.DataFrame({"text": phrases(rows, 200, rng), "kind": skewed(20, rows, rng)})


def constant(scale: float, rng: Generator) -> pl.DataFrame:
    """A million rows of five columns with one value in 99% of their cells"""
    rows = int(1_000_000 * scale)
    return pl.DataFrame(
        {f"c{at}": skewed(200, rows, rng).scatter(np.flatnonzero(rng.random(rows) < 0.99), "none") for at in range(5)}
    )


SHAPES = {shape.__name__: shape for shape in (wide, distinct, names, long_text, constant)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="of the number of rows, or of a wide table's columns")
    parser.add_argument("--only", nargs="+", choices=SHAPES, default=list(SHAPES))
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        SHAPES[name](args.scale, np.random.default_rng(0)).write_csv(args.folder / f"{name}.csv")
