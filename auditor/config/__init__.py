"""The audit's config and its profile, read from YAML and validated."""
