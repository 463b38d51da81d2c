"""Files to cards and settings."""
