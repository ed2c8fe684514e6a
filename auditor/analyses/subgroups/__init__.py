"""Subgroup discovery: harm to some of a group's members that its pooled ratio hides."""
