"""Numbers, lists and sentences for people, in their language."""
