"""What `check` and `diff` answer, for people and for CI systems."""
