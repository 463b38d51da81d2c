"""From cards back to files."""
