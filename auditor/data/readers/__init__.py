"""One reader for each kind of source. Each yields cells as the source holds them."""
