"""Page one: what was audited, the conclusion, the key findings, and what was not examined."""
