"""From files to cards and settings."""
