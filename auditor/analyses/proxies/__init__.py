"""Proxy detection: features that tell a group from its reference."""
