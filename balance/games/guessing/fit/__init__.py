"""`fit`: the strengths of clues, estimated from a log of play tests."""
