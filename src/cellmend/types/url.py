"""Web addresses."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from cellmend.types.majority import matching
from cellmend.types.protocol import ColumnSample, Parse

STANDARD = "standard"

_REST = r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#].*)?"
_URL = re.compile(rf"(?:(?P<scheme>(?i:https?))(?:[:;] ?[/\\]{{0,3}}|/{{2}}) ?)?(?P<rest>{_REST})")
_PLAINLY_A_URL = re.compile(r"(?i:https?://|www\.).+")


class Url(NamedTuple):
    """`scheme` is "" where the text has none."""

    scheme: str
    rest: str


@dataclass(frozen=True)
class UrlType:
    """Its one form, "standard", mends the marks after the scheme.

    A scheme, a `www.` and a final slash may each lead to another page, so none is added or dropped.

    >>> UrlType().write(UrlType().read("http//example.org/A")[0].meaning, "standard")
    'http://example.org/A'
    """

    form: str | None = STANDARD
    name: str = "url"

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        hinted = bool({"url", "website", "link", "homepage"} & sample.name_words)
        return cls() if matching(sample, _PLAINLY_A_URL, hinted) else None

    def read(self, text: str) -> Sequence[Parse]:
        if not (found := _URL.fullmatch(text)):
            return ()
        url = Url(found["scheme"] or "", found["rest"])
        return [Parse(url, STANDARD if self.write(url, STANDARD) == text else "other")]

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        if not isinstance(meaning, Url) or form != STANDARD:
            return None
        return f"{meaning.scheme}://{meaning.rest}" if meaning.scheme else meaning.rest

    def possible(self, text: str) -> bool:
        """A path, or a host on a private network, is an address too."""
        return "." in text or "/" in text
