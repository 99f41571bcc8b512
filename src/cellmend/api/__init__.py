"""The Python interface, and the one place where sources, models, rules, deciding and stored files meet."""

from cellmend.api.changes import apply, undo
from cellmend.api.model import Model, load
from cellmend.api.result import Result
from cellmend.api.verbs import clean, fit, sample
from cellmend.decide import Decision

__all__ = ["Decision", "Model", "Result", "apply", "clean", "fit", "load", "sample", "undo"]
