"""How errors are made: learned from examples, and replayed to manufacture more."""
