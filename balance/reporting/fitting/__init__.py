"""What `fit` answers."""
