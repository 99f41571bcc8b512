"""Text damaged on its way between programs."""

import re

from cellmend.detect.conventions.convention import LIKELY, POSSIBLE, Check, Convention
from cellmend.detect.legacy import Opinion

# A byte that opens a UTF-8 sequence and one that continues it, both read as Latin-1 or Windows-1252.
_MOJIBAKE = re.compile("[Â-ÅÐÑâ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")
_DOUBLED_QUOTE = re.compile(r"(?<=[^\W\d_])''(?=[^\W\d_])")
_SIGNS = re.compile(f"{_MOJIBAKE.pattern}|\ufffd|''")


def garbled_text(convention: Convention) -> Check:
    def check(texts: list[str]) -> dict[str, Opinion]:
        if not _SIGNS.search("\n".join(texts)):
            return {}
        return {text: opinion for text in filter(_SIGNS.search, texts) if (opinion := _ungarble(text))}

    return check


def _ungarble(text: str) -> Opinion | None:
    if _MOJIBAKE.search(text):
        from ftfy import fix_encoding

        if (mended := fix_encoding(text)) != text:
            return Opinion(LIKELY, "format", "its accents look like UTF-8 read in another encoding", mended, LIKELY)
    if "\ufffd" in text:
        return Opinion(POSSIBLE, "format", "it holds the mark that stands for a character lost in decoding")
    if _DOUBLED_QUOTE.search(text):
        reason = "an apostrophe inside a word is doubled, as in an SQL literal"
        return Opinion(LIKELY, "format", reason, _DOUBLED_QUOTE.sub("'", text), LIKELY)
    return None
