"""`simulate --fair-start`: starting chips by seat that even out the wins."""
