"""What many games of Zocken say about a deck."""
