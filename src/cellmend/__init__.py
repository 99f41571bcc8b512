"""Find the wrong cells in a table and mend them."""
