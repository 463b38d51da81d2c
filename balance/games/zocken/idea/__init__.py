"""`try` and `goals`: the odds of an idea that is not yet a card, and the language to say it in."""
