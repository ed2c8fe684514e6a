"""report.docx: the printed page, converted by pandoc and given Word's own styles."""
