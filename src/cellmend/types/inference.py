"""Choose a column's type from its name and its values."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cellmend.types.booleans import BooleanType
from cellmend.types.coordinate import LatitudeType, LongitudeType
from cellmend.types.country import CountryType
from cellmend.types.currency import CurrencyType
from cellmend.types.dates import DateType
from cellmend.types.email import EmailType
from cellmend.types.identifier import IdentifierType
from cellmend.types.language import LanguageType
from cellmend.types.numbers import NumberType
from cellmend.types.periods import MonthType, WeekdayType
from cellmend.types.phone import PhoneType
from cellmend.types.placeholders import NULL, WORD, placeholder
from cellmend.types.postcode import PostcodeType
from cellmend.types.protocol import ColumnSample, ColumnType
from cellmend.types.state import StateType
from cellmend.types.text import TextType
from cellmend.types.times import TimeType
from cellmend.types.url import UrlType

# Tried in this order, so a narrower type stands before a wider one.
TYPES: tuple[type[ColumnType], ...] = (
    BooleanType,
    EmailType,
    UrlType,
    IdentifierType,
    PostcodeType,
    LatitudeType,
    LongitudeType,
    PhoneType,
    DateType,
    TimeType,
    MonthType,
    WeekdayType,
    NumberType,
    StateType,
    CountryType,
    CurrencyType,
    LanguageType,
)  # fmt: skip

# A type sees this many of the commonest texts, and as many spread over the rest. More finds rarer forms, and is slower.
SAMPLED_TEXTS = 150


def sample_column(name: str, texts: Sequence[str], counts: Sequence[int]) -> ColumnSample:
    """`texts` are all of a column's distinct texts, commonest first. A sampled text stands for those skipped."""
    step = 1 + max(len(texts) - SAMPLED_TEXTS, 0) // SAMPLED_TEXTS
    rows: Counter[str] = Counter()
    for at in (*range(min(len(texts), SAMPLED_TEXTS)), *range(SAMPLED_TEXTS, len(texts), step)):
        if (text := texts[at].strip()) and placeholder(text) not in (NULL, WORD):
            rows[text] += int(counts[at]) * (1 if at < SAMPLED_TEXTS else step)
    ordered = rows.most_common()
    return ColumnSample(name, [text for text, _ in ordered], [count for _, count in ordered])


def infer_type(sample: ColumnSample, more: Iterable[type[ColumnType]] = ()) -> ColumnType:
    """The first type that fits. The user's own, in `more`, are tried first."""
    fitted = (kind.infer(sample) for kind in (*more, *TYPES)) if sample.texts else ()
    return next((each for each in fitted if each is not None), TextType())
