"""From files to cards."""
