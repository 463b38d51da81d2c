"""The clue deck and the play-test log: their fields, and how they are read and written."""
