"""Everything that is drawn or written from report.json."""
