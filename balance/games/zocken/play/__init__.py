"""Whole games of Zocken."""
