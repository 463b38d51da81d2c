"""Views as text and files."""
