"""The type of a column that is nothing more specific."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

from cellmend.types.protocol import ColumnSample, Parse


@dataclass(frozen=True)
class TextType:
    """Every text means itself."""

    name: str = "text"
    form: None = None

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self:
        return cls()

    def read(self, text: str) -> Sequence[Parse]:
        return [Parse(text, None)]

    def write(self, meaning: Hashable, form: Hashable) -> str:
        return str(meaning)

    def possible(self, text: str) -> bool:
        return True
