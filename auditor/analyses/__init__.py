"""Each analysis measures, then judges. None reads a file, draws or writes prose."""
