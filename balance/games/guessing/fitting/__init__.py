"""Strengths from play tests."""
