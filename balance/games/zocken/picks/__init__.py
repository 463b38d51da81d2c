"""Which cards are worth picking, in a game won by chips."""
