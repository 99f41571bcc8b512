"""A minority's way of writing dates. The majority's is suggested, and applied after a label."""

from cellmend.detect.conventions.convention import LIKELY, POSSIBLE, Check, Convention
from cellmend.detect.legacy import Opinion
from cellmend.profile.dates import readings
from cellmend.profile.letters import layout
from cellmend.wording import quote

# The commonest values, which show what a date looks like in a column.
EXAMPLES = 20


def date_formats(convention: Convention) -> Check | None:
    known = convention.column.known
    usual = convention.column.dates
    if usual is None:
        return None

    def check(texts: list[str]) -> dict[str, Opinion]:
        opinions = {}
        example = next(text for text in known.texts if usual.read(text))
        reason = f"most dates in this column are written like {quote(example)}"
        layouts = {layout(text) for text in known.texts[:EXAMPLES] if usual.read(text)}
        for text in texts:
            if usual.read(text):
                continue
            if not (found := readings(text)):
                if layout(text) in layouts:
                    opinions[text] = Opinion(
                        LIKELY, "outlier", "it is written like a date, but the calendar has no such day"
                    )
                continue
            # The same marks in another order could be a typo. An order that the text leaves open stays open.
            days = {(day, time) for _, day, time in found}
            alike = any((each.separators, each.month) == (usual.separators, usual.month) for each, _, _ in found)
            chance, (day, time) = POSSIBLE if alike else LIKELY, days.pop()
            if days:
                opinions[text] = Opinion(chance, "format", f"{reason}, and this one could be day first or month first")
            else:
                opinions[text] = Opinion(chance, "format", reason, usual.write(day) + time, chance)
        return opinions

    return check
