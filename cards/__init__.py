"""The starter decks, shipped in the wheel as `balance.starter`."""
