# What was merged, skipped or assumed on the way in, by each note's `kind`.
# A sentence is a Jinja template that sees the note's `column`, `count` and `details`.
