"""Views of whole games."""
