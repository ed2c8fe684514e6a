"""Type inference: whether a column holds numbers or labels, and which spellings are alike."""
