"""BoostClean's experiments. See docs/boostclean.md."""
