"""Spreadsheets and other files: bytes to rows, rows to records, and back."""
