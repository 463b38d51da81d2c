"""The guessing game: its cards and their scoring."""
