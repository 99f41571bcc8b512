"""Clean a Spark frame: count on the executors, fit once on the driver, and apply on the executors."""

from cellmend.errors import needs_extra

with needs_extra("spark", "cleaning a Spark frame"):
    from cellmend.spark.verbs import clean, fit

__all__ = ["clean", "fit"]
