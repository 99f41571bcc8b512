"""The user's terms for what is applied and listed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from cellmend.decide.decisions import Decision
from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY
from cellmend.errors import InputError, shown

# In place of an id, these accept every fix, and every change that reaches `min_confidence`.
ALL, SURE = "all", "sure"


@dataclass(frozen=True)
class Answers:
    """The ids of the fixes that the user accepted and rejected."""

    accepted: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()

    @classmethod
    def of(cls, accept: str | Iterable[str] = (), reject: str | Iterable[str] = ()) -> Self:
        accepted, rejected = (frozenset([ids] if isinstance(ids, str) else ids) for ids in (accept, reject))
        if both := accepted & rejected:
            raise InputError(f"the fix {shown(min(both))} is both accepted and rejected; give it one answer")
        return cls(accepted, rejected)

    @property
    def ids(self) -> frozenset[str]:
        return (self.accepted - {ALL, SURE}) | self.rejected

    def then(self, later: "Answers") -> Self:
        """These and some later answers, which outrank them."""
        accepted, rejected = self.accepted - later.rejected, self.rejected - later.accepted
        return replace(self, accepted=accepted | later.accepted, rejected=rejected | later.rejected)


@dataclass(frozen=True)
class Policy:
    """Columns in `skip`, by position, still serve as evidence. Values in `missing` count as blank."""

    min_confidence: float = MIN_CONFIDENCE
    min_probability: float = MIN_PROBABILITY
    skip: frozenset[int] = frozenset()
    missing: frozenset[str] = frozenset()
    decisions: tuple[Decision, ...] = ()
    answers: Answers = Answers()

    def __post_init__(self) -> None:
        for option, share in (("--min-confidence", self.min_confidence), ("--min-probability", self.min_probability)):
            if not 0 <= share <= 1:
                raise InputError(f"{option} is {share}; give a probability from 0 to 1, such as 0.9")

    def status(self) -> pl.Expr:
        """What becomes of each prediction. This is the one place that decides what is applied unasked.

        A respelling or a correction is applied if it is confident enough. A replacement never is: the value could be
        true, so its fix stays open until the user answers.
        """
        fix, (accepted, rejected) = pl.col("fix"), (self.answers.accepted, self.answers.rejected)
        sure = pl.col("confidence") >= self.min_confidence
        wanted = fix.is_in(list(accepted)) | (ALL in accepted) | (sure & (SURE in accepted))
        return (
            pl.when(pl.col("suggestion").is_null()).then(pl.lit(None, pl.String))
            .when(fix.is_in(list(rejected))).then(pl.lit("rejected"))
            .when(sure & (pl.col("change") != "replacement")).then(pl.lit("applied"))
            .when(wanted & (pl.col("probability") > self.min_probability)).then(pl.lit("accepted"))
            .otherwise(pl.lit("open"))
        )  # fmt: skip
