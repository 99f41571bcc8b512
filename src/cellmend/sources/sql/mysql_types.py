"""What MySQL's and MariaDB's columns hold. Their CAST knows few of the types, so the server cannot be asked."""

import re
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np

from cellmend.sources.typed import decimal, parse

INTEGER_BITS = {"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}
TEXTS = ("char", "varchar", "tinytext", "text", "mediumtext", "longtext")
BYTES = ("binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector", "geometry", "point")
SHAPES = (
    "linestring",
    "polygon",
    "multipoint",
    "multilinestring",
    "multipolygon",
    "geometrycollection",
    "geomcollection",
)
FLOATS = ("float", "double")
NUMBERS = (*INTEGER_BITS, *FLOATS, "decimal", "bit", "year")
TEMPORALS = ("date", "datetime", "timestamp", "time")
YEARS = (1901, 2155)
# The range of TIMESTAMP, less a day at each end, as it depends on the time zone.
TIMESTAMPS = (datetime(1970, 1, 2), datetime(2038, 1, 18))
TIME = re.compile(r"(-?(?:\d\d|[1-7]\d\d|8[0-2]\d|83[0-8]):[0-5]\d:[0-5]\d)(?:\.(\d+))?", re.ASCII)  # To 838 hours.


@dataclass(frozen=True)
class MySqlType:
    """The `members` of an ENUM or a SET, and a column's line in information_schema.columns."""

    members: tuple[str, ...]
    name: str
    declared: str
    charset: str | None
    length: int | None
    size: int | None  # In bytes.
    precision: int | None
    scale: int | None
    fraction: int | None  # Digits of a second.

    @property
    def binary(self) -> bool:
        return self.name in BYTES + SHAPES

    @property
    def known(self) -> bool:
        return self.name in (*TEXTS, *NUMBERS, *TEMPORALS, "enum", "set")

    @property
    def floating(self) -> bool:
        """Whether it is a FLOAT or a DOUBLE without a fixed number of decimals."""
        return self.name in FLOATS and self.scale is None

    def float_text(self, number: float) -> str:
        """The shortest text that stands for the stored number. The server would show six digits of a FLOAT."""
        return repr(float(str(np.float32(number))) if self.name == "float" else number).removesuffix(".0")

    def value(self, text: str) -> Any:
        """What is sent for text that the column holds. As text, a long number would be compared as a double."""
        if self.binary:
            return bytes.fromhex(text)
        if self.name in FLOATS:
            return float(np.float32(text)) if self.name == "float" else float(text)
        return Decimal(text) if self.name == "decimal" else int(text) if self.name in NUMBERS else text

    def hold(self, text: str) -> str:
        """How `text` reads once stored. Raises ValueError if it would be cut, rounded or guessed at."""
        if self.name in NUMBERS:
            return self._number(decimal(text))
        if self.name in TEMPORALS:
            return self._temporal(text)
        if self.name == "set":
            parts = text.split(",")
            _require(set(parts) <= set(self.members))
            return ",".join(member for member in self.members if member in parts)
        if self.name == "enum":
            _require(text in self.members)
        else:
            _require(self.name in TEXTS and len(text) <= (self.length or 0))
            _require(self.name != "char" or not text.endswith(" "))
        return text

    def _number(self, number: Decimal) -> str:
        _require(number >= 0 or "unsigned" not in self.declared)
        if self.floating:
            _require(
                number.copy_abs() <= Decimal(float(np.finfo(np.float32 if self.name == "float" else np.float64).max))
            )
            held = self.float_text(float(number))
        elif self.name in (*FLOATS, "decimal"):
            _require(number.copy_abs() < 10 ** ((self.precision or 0) - (self.scale or 0)))
            stored = Decimal(self.value(str(number))) if self.name in FLOATS else number
            held = f"{stored or stored.copy_abs():.{self.scale}f}"
        else:
            least, most = self._range()
            _require(least <= number <= most)
            held = str(int(number))
        _require(Decimal(held) == number)
        if "zerofill" in self.declared and (width := re.search(r"\d+", self.declared)):
            return held.zfill(int(width[0]) + (self.name == "decimal" and bool(self.scale)))
        return held

    def _range(self) -> tuple[int, int]:
        if self.name == "year":
            return YEARS
        bits = INTEGER_BITS.get(self.name) or self.precision or 1
        if self.name == "bit" or "unsigned" in self.declared:
            return 0, 2**bits - 1
        return -(2 ** (bits - 1)), 2 ** (bits - 1) - 1

    def _temporal(self, text: str) -> str:
        if self.name == "date":
            return str(parse(text, "date"))
        if self.name == "time":
            if not (match := TIME.fullmatch(text)):
                raise ValueError(text)
            whole, digits = match[1], match[2] or ""
        else:
            moment: datetime = parse(text, "datetime")
            _require(moment.tzinfo is None and (self.name == "datetime" or TIMESTAMPS[0] <= moment <= TIMESTAMPS[1]))
            whole, digits = moment.isoformat(" ", "microseconds").split(".")
        digits, places = digits.rstrip("0"), self.fraction or 0
        _require(len(digits) <= places)
        return f"{whole}.{digits.ljust(places, '0')}" if places else whole


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("the column cannot hold this")
