"""Whole games of Zocken, as tables, plots and findings."""
