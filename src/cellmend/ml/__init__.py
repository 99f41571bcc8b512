"""Cleaning for scikit-learn: `BoostClean` chooses it for a classifier, and `Cleaner` replays cellmend's repairs."""

from cellmend.errors import needs_extra

with needs_extra("ml", "cellmend.ml"):
    from cellmend.ml.classifier import BoostClean
    from cellmend.ml.cleaner import Cleaner

__all__ = ["BoostClean", "Cleaner"]
