"""Spoil a table. Variety matters more than volume, so every table gets its own kinds of error and its own rates."""

import zlib

import numpy as np

from cellmend.profile.dependencies import choose_dependencies
from training.slips import MAKERS, Setting, one_value, other_rows, typos
from training.tables import Cells, Corpus

CLEAN_SHARE = 0.2
RATES = (0.002, 0.3)
# The share of the spoiled tables that get only a few errors, as a careful person makes.
CAREFUL_SHARE, FEW_ERRORS = 0.15, 8
# The share that get only other rows' values, in columns that a key determines, as after a bad join or a wrong click.
CONFLICTS_SHARE, CONFLICT_RATES = 0.17, (0.002, 0.08)


def spoil(clean: Cells, corpus: Corpus, rng: np.random.Generator) -> Cells:
    dirty = clean.copy()
    if rng.random() < CLEAN_SHARE:
        return dirty
    rows, columns = clean.shape
    determined = determined_columns(clean, rng)
    if determined and rng.random() < CONFLICTS_SHARE:
        return _with_conflicts(dirty, sorted(determined), corpus, rng)
    rate = RATES[0] * (RATES[1] / RATES[0]) ** (rng.random() ** 0.7)
    if rng.random() < CAREFUL_SHARE:
        rate = FEW_ERRORS / clean.size
    makers, weights = list(MAKERS), np.array(list(MAKERS.values()))
    used = rng.choice(len(makers), rng.choice([1, 2, 3, 4, 6, 9]), replace=False, p=weights / weights.sum())
    mix, reach, uneven = rng.dirichlet(2 + weights[used]), rng.choice([0.3, 0.6, 0.85, 1]), rng.choice([0.1, 0.5, 1])
    seed, blanks_too = rng.integers(2**32), rng.random() < 0.15

    clumped = rng.random() < 0.35

    for column in range(columns):
        values = [text for text in clean[:, column] if text]
        if not values or rng.random() > reach:
            continue
        own_rate = min(rate * rng.lognormal(0, uneven), 0.45)
        chances = np.minimum(own_rate * _clumps(clean[:, column], rng), 0.7) if clumped else own_rate
        hit = np.flatnonzero((rng.random(rows) < chances) & ((clean[:, column] != "") | blanks_too))
        kinds = rng.choice(used, len(hit), p=rng.dirichlet(mix * len(used) / uneven + 0.01))
        for kind in np.unique(kinds):
            maker = makers[kind]
            # Where nothing else in the row could betray it, another row's value is only noise in the labels.
            unique = len(set(values)) > 0.9 * len(values)
            if maker in (other_rows, one_value) and not (column in determined or unique) and rng.random() < 0.7:
                maker = makers[rng.choice(used)] if rng.random() < 0.5 else typos
            slip = maker(Setting(values, corpus.any_value, np.random.default_rng([seed, kind]), rng))
            for row in hit[kinds == kind]:
                dirty[row, column] = slip(clean[row, column])
    if columns > 2 and rng.random() < 0.15:
        _displace(dirty, np.flatnonzero(rng.random(rows) < min(rate, 0.05)), rng)
    return dirty


def _with_conflicts(cells: Cells, determined: list[int], corpus: Corpus, rng: np.random.Generator) -> Cells:
    rate = np.exp(rng.uniform(*np.log(CONFLICT_RATES)))
    for column in rng.choice(determined, min(len(determined), rng.integers(1, 5)), replace=False):
        if values := [text for text in cells[:, column] if text]:
            slip = (other_rows if rng.random() < 0.65 else one_value)(Setting(values, corpus.any_value, rng, rng))
            for row in np.flatnonzero((rng.random(len(cells)) < rate) & (cells[:, column] != "")):
                cells[row, column] = slip(cells[row, column])
    return cells


def _clumps(column: Cells, rng: np.random.Generator) -> np.ndarray:
    """A factor on each row's error rate: errors strike some values, or some stretch of the table, more than others."""
    if rng.random() < 0.6:
        groups = np.unique(column.astype(str), return_inverse=True)[1]
    else:
        groups = np.arange(len(column)) * 8 // len(column)
    factors = rng.lognormal(0, 1.2, groups.max() + 1)[groups]
    return factors / factors.mean()


def determined_columns(clean: Cells, rng: np.random.Generator) -> set[int]:
    """The columns that follow from others, or that others follow from."""
    some = clean[rng.permutation(len(clean))[:1500]]
    ids = [
        np.unique(np.array(list(map(zlib.crc32, map(str.encode, column)))), return_inverse=True)[1] for column in some.T
    ]
    strong = [dependency for dependency in choose_dependencies(ids, len(some)) if dependency.strength > 0.65]
    return {each.target for each in strong} | {each.key[0] for each in strong if len(each.key) == 1}


def _displace(cells: Cells, rows: np.ndarray, rng: np.random.Generator) -> None:
    """Swap two columns in some rows, or shift a run of their cells along by one."""
    one, other = np.sort(rng.choice(cells.shape[1], 2, replace=False))
    if rng.random() < 0.7:
        cells[rows, one], cells[rows, other] = cells[rows, other], cells[rows, one]
    else:
        cells[rows, one + 1 : other + 1] = cells[rows, one:other]
        cells[rows, one] = ""
