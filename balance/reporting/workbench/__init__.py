"""What `try`, `advise` and `goals` answer."""
