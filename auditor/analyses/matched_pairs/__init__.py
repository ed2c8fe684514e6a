"""Comparative file review: refused people beside like or weaker ones who were selected."""
