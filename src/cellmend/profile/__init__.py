"""What a table holds: counts of its values, their shapes, n-grams, numbers and words, and its dependencies."""
