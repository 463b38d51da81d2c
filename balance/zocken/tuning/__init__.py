"""Proposals for a better-balanced task deck."""
