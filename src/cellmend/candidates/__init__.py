"""What a cell might have been: from near spellings, its words, its column's pattern, the noise and its row."""
