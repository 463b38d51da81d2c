"""Checks of the clue cards' text and numbering, which need no strengths."""
