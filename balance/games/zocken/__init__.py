"""Zocken: rewards, whole games, bots, tuning and verdicts."""
