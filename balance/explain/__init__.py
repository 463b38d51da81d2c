"""A card in words: read-back, examples, advice and traps."""
