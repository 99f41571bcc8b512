"""Learn a table's noise, from the user's corrections and from weak supervision, and examine its sample."""

import numpy as np

from cellmend.candidates.context import Keys
from cellmend.defaults import MIN_PROBABILITY
from cellmend.noise.channel import Channel
from cellmend.noise.weak import weak_repairs
from cellmend.profile.near import distances
from cellmend.profile.table import Profile
from cellmend.profile.tally import scramble
from cellmend.statistics.examine import Examined, Screening
from cellmend.statistics.label_index import index_labels
from cellmend.statistics.screen import MOSTLY_LONE
from cellmend.statistics.state import FittedState
from cellmend.statistics.weighing import BLANK
from cellmend.table import Floats, Labels, Table

# Examples that the noise is learned from. More add little, and long texts make each one slow.
EXAMPLES = 150
# Naive Bayes reads this many cells of the sample.
WEAK_CELLS = 10_000


def study(profile: Profile, labels: Labels, checked: Table) -> tuple[FittedState, Examined]:
    sample = profile.table_counts.sample
    missing = np.flatnonzero(~np.isin(checked.rows, sample.rows))
    if len(missing):
        sample = Table.concat([sample, checked.take(missing)])
    examples = [(label.truth, label.value) for label in labels if label.wrong][:EXAMPLES]
    examples += _weak_examples(profile, EXAMPLES - len(examples))
    keys = Keys(profile, profile.table_counts.encode(profile.table_counts.sample))
    state = FittedState(profile, Channel.learn(examples), index_labels(profile, labels, checked), keys)
    return state, Screening.of(state, sample, counted=True).examine()


def well_spelt(profile: Profile, sample: Examined, probability: Floats) -> frozenset[int]:
    """The columns whose values seldom repeat, and in whose sample no filled cell is likely wrong."""
    found = {at for at, column in enumerate(profile.columns) if column.novelty > MOSTLY_LONE}
    for evidence, chances in zip(sample.columns, sample.split(probability), strict=True):
        if (chances[evidence.error_types != BLANK] > MIN_PROBABILITY).any():
            found.discard(evidence.suspects.position)
    return frozenset(found)


def _weak_examples(profile: Profile, wanted: int) -> list[tuple[str, str]]:
    """(truth, value) pairs that nobody labelled: rare twins of common values, and Naive Bayes imputations."""
    examples = [
        (column.known.texts[column.originals[value]], column.known.texts[value])
        for column in profile.columns
        for value in column.misspelt[:: 1 + len(column.misspelt) // EXAMPLES].tolist()
    ]
    sample = profile.table_counts.sample
    if len(sample) > (rows := max(WEAK_CELLS // len(sample.columns), 200)):
        sample = sample.take(np.argsort(scramble(sample.rows, profile.table_counts.seed))[:rows])
    texts = [column.values.to_list() for column in sample.columns]
    imputed = [
        (each.imputed, texts[each.column][sample.columns[each.column].codes[each.position]] or "")
        for each in weak_repairs(sample)
    ]
    # On a loose dependency it imputes unrelated values, which teach nothing about how this table is spoiled.
    apart = distances([truth for truth, _ in imputed], [value for _, value in imputed]).tolist()
    examples += [pair for pair, distance in zip(imputed, apart, strict=True) if 2 * distance < len(pair[0])]
    examples = sorted(set(examples))
    return [examples[at] for at in np.argsort(scramble(np.arange(len(examples))))[:wanted]]
