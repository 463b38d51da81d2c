"""Views of task cards."""
