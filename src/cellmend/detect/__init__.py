"""Which cells are wrong."""
