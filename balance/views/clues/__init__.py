"""Views of clue cards."""
