"""One adapter for each library that models are built with."""
