"""Detectors that look at a cell together with the rest of its row."""
