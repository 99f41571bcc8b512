"""Text as a workbook stores it: the type ST_Xstring of ECMA-376, in which `_x000D_` is a carriage return."""

import re
from difflib import SequenceMatcher
from html import escape
from xml.etree import ElementTree

from cellmend.sources.typed import well_formed

MAX_LENGTH = 32_767  # Excel's own limit for a cell.
# Characters that XML cannot carry, and text that would be mistaken for their escape.
UNSPEAKABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
RUN = re.compile(rb"<(?:\w+:)?(?:r|rPh)[\s>]")  # Formatting within a cell, or a phonetic guide.
TAG = re.compile(r"(</?)(?:\w+:)?")


def escaped(text: str) -> str:
    return UNSPEAKABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescaped(stored: str) -> str:
    if "_x" not in stored:
        return stored
    # An escape stands for a unit of UTF-16, so two may make one character.
    units = ESCAPE.sub(lambda match: chr(int(match[1], 16)), stored).encode("utf-16", "surrogatepass")
    return well_formed(units.decode("utf-16", "surrogatepass"))


def fits(text: str) -> bool:
    """Whether a cell holds it. Excel counts an emoji as two characters."""
    return len(text.encode("utf-16-le")) // 2 <= MAX_LENGTH


def text_element(text: str, prefix: str = "") -> str:
    space = "" if text == text.strip() and "\n" not in text else ' xml:space="preserve"'
    return f"<{prefix}t{space}>{escape(escaped(text), quote=False)}</{prefix}t>"


class RichText(str):
    """Text in runs that each have their own font, made from the `markup` inside a string's element."""

    markup: str
    runs: list[tuple[str, str]]  # The XML of each one's font, and its text.

    def __new__(cls, markup: str) -> "RichText":
        markup = TAG.sub(r"\1", markup)
        root = ElementTree.fromstring(f"<is>{markup}</is>")
        runs = [
            (
                "".join(ElementTree.tostring(font, "unicode") for font in run.iterfind("rPr")),
                unescaped(run.findtext("t") or ""),
            )
            for run in (root, *root.iterfind("r"))
        ]
        self = super().__new__(cls, "".join(text for _, text in runs))
        self.markup, self.runs = markup, [run for run in runs if run[1]]
        return self

    def xml(self, prefix: str) -> str:
        return TAG.sub(rf"\g<1>{prefix}", self.markup)

    def respelt(self, text: str) -> str:
        """`text` in these fonts: new letters take that of the letters that they replace or follow.

        A phonetic guide is dropped, as it spells out the old text.
        """
        if not any(font for font, _ in self.runs):
            return text
        owners = [at for at, (_, old) in enumerate(self.runs) for _ in old]
        texts = [""] * len(self.runs)
        for step, start, end, first, last in SequenceMatcher(None, self, text).get_opcodes():
            for offset, letter in enumerate(text[first:last]):
                texts[owners[max(start - 1, 0) if step == "insert" else min(start + offset, end - 1)]] += letter
        runs = zip(self.runs, texts, strict=True)
        return RichText("".join(f"<r>{font}{text_element(new)}</r>" for (font, _), new in runs if new))
