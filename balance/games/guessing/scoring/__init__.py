"""`clues`: what one round of each card pays, and whether the card is sound."""
