"""The guessing game: one round, the race, fitting and verdicts."""
