"""The only code that sees the whole table: it leaves tallies and a sample."""
