"""Clue cards, as tables, plots and findings."""
