"""Answer a table's fixes and teach the model in a browser.

A `Session` keeps the user's steps in a `Journal`. Each step holds its `rulings`: the very cells that it decided. The
table on the page, a `TableState`, is the first cleaning with those rulings on top, and depends on nothing else. What
the model learns in the background only adds `ModelProposals`.

`fix_answers`, `cell_answers` and `settings` turn clicks into steps, `views` turns each `Snapshot` into pages, and
`routes` joins the two to HTTP.
"""
