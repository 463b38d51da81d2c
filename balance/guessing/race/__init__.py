"""The whole guessing game: a race along the track."""
