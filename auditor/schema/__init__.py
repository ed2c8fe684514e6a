"""report.json as typed records: what analyses return, and what documents and reviews read."""
