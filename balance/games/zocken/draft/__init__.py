"""What the studio's card page shows of a card that is being written."""
