"""What a run works out about a deck, each part once and only when asked."""
