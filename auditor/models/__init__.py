"""Models of every kind, behind one interface."""
