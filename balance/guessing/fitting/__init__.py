"""Clue strengths estimated from play tests."""
