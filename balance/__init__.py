"""Is this deck fair, and what should change if it is not?"""
