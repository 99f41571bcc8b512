"""Detectors that look at the distinct texts of one column."""
