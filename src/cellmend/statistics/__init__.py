"""The detector `statistics`: forests that judge a cell by its counts, its spelling and the rest of its row."""
