"""Each analysis by itself, as a function of arrays and frames. They run the audit's own code."""
