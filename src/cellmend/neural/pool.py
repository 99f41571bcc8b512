"""What a network learns from: the checked rows, other rows presumed correct, and the errors seen so far."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.errors import InputError
from cellmend.neural.error_generator import Example
from cellmend.neural.rows import Rows
from cellmend.noise.weak import ACCEPT, weak_repairs
from cellmend.profile.table_counts import TableCounts
from cellmend.table import Bools, Floats, Ints, Labels, Table

# What is known of a cell. The user said CORRECT or WRONG, weak supervision said IMPUTED, and MADE is manufactured.
UNKNOWN, PRESUMED, CORRECT, WRONG, IMPUTED, MADE = range(6)

FEWEST_ROWS = 30
HOLD_OUT = 0.1
# Cells of checked and of unchecked rows to learn from. More show more rare correct values, and take longer.
MOST_CHECKED_CELLS, MOST_PRESUMED_CELLS, FEWEST_PRESUMED_ROWS = 40_000, 20_000, 300
# With fewer labelled errors than this, weak supervision makes up the number. Its examples are less reliable.
ENOUGH_EXAMPLES = 30
# Where labels confirm weak supervision this often, and more than once, it is accepted from this probability on.
# That finds errors which repeat, and which a network would otherwise learn as correct.
CONFIRMED, CONFIRMED_ACCEPT = 0.75, 0.2
# The weight, in labelled cells, of the error rate that weak supervision and the other columns suggest.
RATE_PRIOR_WEIGHT = 20
LOWEST_RATE, HIGHEST_RATE = 0.001, 0.98


@dataclass(frozen=True, eq=False)
class TrainingPool:
    """`status` is [row, column]. A checked row with errors is here twice: as it was, and mended.

    `rates` estimates each column's share of wrong cells, and `corrections` lists the labelled errors by position.
    """

    rows: Rows
    status: Ints
    held_out: Bools
    corrections: tuple[tuple[int, Example], ...]
    examples: tuple[Example, ...]
    rates: Floats

    @classmethod
    def gather(cls, table_counts: TableCounts, labels: Labels, checked: Table, rng: np.random.Generator) -> Self:
        if table_counts.size < FEWEST_ROWS or len(table_counts.names) < 2:
            raise InputError(
                f"a table of {table_counts.size} rows and {len(table_counts.names)} columns "
                "is too small to train a network on "
                f"(it needs {FEWEST_ROWS} rows and 2 columns): use the default model"
            )
        sample, width = table_counts.sample, len(table_counts.names)
        checked = checked.take(rng.permutation(len(checked))[: MOST_CHECKED_CELLS // width])
        free = rng.permutation(np.flatnonzero(~np.isin(sample.rows, checked.rows)))
        unchecked = sample.take(free[: max(MOST_PRESUMED_CELLS // width, FEWEST_PRESUMED_ROWS)])
        table = Table.concat([part for part in (checked, unchecked) if len(part)])
        place = {row: at for at, row in enumerate(table.rows.tolist())}
        held_out = np.concatenate([np.arange(len(part)) < round(HOLD_OUT * len(part)) for part in (checked, unchecked)])

        status, suspected, weak = np.full((len(table), width), PRESUMED), np.zeros(width), []
        for position, example, confirmed in _accepted_repairs(Rows.of(table_counts, sample), labels):
            suspected[example.column] += 1
            weak.append(example)
            if (at := place.get(int(sample.rows[position]))) is not None:
                status[at, example.column] = IMPUTED if confirmed else UNKNOWN
        corrections = []
        for label in labels:
            if (at := place.get(label.row)) is not None:
                status[at, label.column] = WRONG if label.wrong else CORRECT
                if label.wrong:
                    corrections.append((at, Example(label.column, label.truth, label.value)))
        examples = [example for _, example in corrections]
        examples += [weak[at] for at in rng.permutation(len(weak))[: max(ENOUGH_EXAMPLES - len(examples), 0)]]
        rates = _rates(status, suspected / len(sample))

        wrong, copy = np.unique(np.array([at for at, _ in corrections], np.int64), return_inverse=True)
        columns = np.array([example.column for _, example in corrections], np.int64)
        positions = np.r_[np.arange(len(table)), wrong]
        rows = Rows.of(table_counts, table).take(positions)
        rows = rows.edit(len(table) + copy, columns, [example.truth for _, example in corrections])
        status = np.vstack([status, np.where(status[wrong] == WRONG, CORRECT, UNKNOWN)])
        return cls(rows, status, held_out[positions], tuple(corrections), tuple(examples), rates)


def randomness(table_counts: TableCounts) -> np.random.Generator:
    """Every model draws its pool from this first, so all learn the same policy from the same table and labels."""
    return np.random.default_rng(table_counts.seed % 2**64)


def _accepted_repairs(sample: Rows, labels: Labels) -> list[tuple[int, Example, bool]]:
    """Weak repairs that the labels do not contradict: position, example, and whether the labels confirm it.

    Repairs are tested together with those of the same column that are, like them, respellings or not.
    """
    repairs = weak_repairs(sample.table_counts.sample, CONFIRMED_ACCEPT)
    examples = [Example(column, imputed, sample.text(position, column)) for position, column, imputed, _ in repairs]
    groups = [(example.column, int(example.alike)) for example in examples]
    wrong = {(label.row, label.column): label.wrong for label in labels}
    tested = np.zeros((2, sample.width, 2))
    for repair, group in zip(repairs, groups, strict=True):
        if (outcome := wrong.get((int(sample.numbers[repair.position]), repair.column))) is not None:
            tested[int(outcome), *group] += 1
    misses, hits = tested
    elsewhere = hits.sum(axis=0) / (tested.sum(axis=(0, 1)) + 1)
    confirmed = (hits + elsewhere >= CONFIRMED * (hits + misses + 1)) & (hits > 0)
    return [
        (repair.position, example, bool(confirmed[group]))
        for repair, example, group in zip(repairs, examples, groups, strict=True)
        if (confirmed[group] and hits[group] > 1) or (repair.probability > ACCEPT and hits[group] >= misses[group])
    ]


def _rates(status: Ints, suspected: Floats) -> Floats:
    """Each column's labelled error rate, drawn towards the table's and towards the share that is `suspected`."""
    wrong, labelled = (status == WRONG).sum(axis=0), np.isin(status, (CORRECT, WRONG)).sum(axis=0)
    overall = (wrong.sum() + RATE_PRIOR_WEIGHT * suspected.mean()) / (labelled.sum() + RATE_PRIOR_WEIGHT)
    rates = (wrong + RATE_PRIOR_WEIGHT * (overall + suspected) / 2) / (labelled + RATE_PRIOR_WEIGHT)
    return np.clip(rates, LOWEST_RATE, HIGHEST_RATE)  # type: ignore[no-any-return]
