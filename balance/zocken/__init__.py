"""The dice game: its cards and their chip rewards."""
