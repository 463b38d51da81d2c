"""Writes sheets and other files, without losing what they held."""
