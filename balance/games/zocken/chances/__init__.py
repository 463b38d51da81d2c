"""`odds`: each card's chance, exact and sampled."""
