"""The guessing race, as tables, plots and findings."""
