"""A page on which one person plays cards alone, and what their guesses tell."""
