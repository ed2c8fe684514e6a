"""One audit, from its config to the contents of report.json."""
