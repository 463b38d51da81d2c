"""What `tune` answers."""
