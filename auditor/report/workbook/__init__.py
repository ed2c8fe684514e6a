"""report.xlsx: page one, the findings and every table, formatted for reading."""
