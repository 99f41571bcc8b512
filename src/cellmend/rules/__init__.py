"""Rules that a table should obey: reading them, counting their violations and proposing new ones."""

from cellmend.rules.conflicts import violations
from cellmend.rules.parsing import parse
from cellmend.rules.rule import Rule

__all__ = ["Rule", "parse", "violations"]
