"""Whole games with a clue deck."""
