"""A project: its settings and decks, and which game each deck belongs to."""
