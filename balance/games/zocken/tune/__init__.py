"""`tune`: a better-balanced copy of a task deck."""
