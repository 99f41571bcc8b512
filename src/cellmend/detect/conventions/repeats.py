"""A key that should be unique and is not."""

from cellmend.detect.conventions.convention import Check, Convention
from cellmend.detect.legacy import Opinion
from cellmend.wording import rows_have

# A column is a key if it has this many rows, and repeats a value in at most this share of them.
LEAST_ROWS, MOST_REPEATED = 50, 0.01
# It holds codes if this share of its cells are unique, of its characters digits, and of its values of one shape.
UNIQUE, DIGITS, ONE_SHAPE = 0.9, 0.3, 0.8
# With more repeated values than this, it is a long column of codes that meet by chance, as phone numbers do.
MOST_VALUES = 20
# Of two rows that share a key, one is wrong and often both need a look.
CHANCE = 0.55


def repeated_keys(convention: Convention) -> Check | None:
    column, usual = convention.column, convention.column.summary
    repeated = list(filter(None, column.vocabulary.common(2)))
    if column.filled < LEAST_ROWS or len(repeated) > MOST_VALUES or column.novelty <= UNIQUE:
        return None
    copied = convention.profile.copied(convention.position)
    repeated = [text for text in repeated if column.vocabulary.index[text] not in copied]
    if not 0 < sum(map(convention.count, repeated)) <= max(MOST_REPEATED * column.filled, 2):
        return None
    if usual["digits"] <= DIGITS or usual["shape_share"] <= ONE_SHAPE or set(column.known.texts[-1]) & set(" .,/:"):
        return None
    # Amounts repeat by chance. Serial numbers fill their range, and other codes have a fixed width or letters.
    ordered = column.numbers.ordered
    if column.numbers.prevail and ordered[-2] - ordered[1] > 2 * len(ordered):
        return None

    def check(texts: list[str]) -> dict[str, Opinion]:
        reason = "{} this value, in a column whose other values each occur once"
        return {
            text: Opinion(CHANCE, "conflict", reason.format(rows_have(convention.count(text))))
            for text in set(texts).intersection(repeated)
        }

    return check
