"""How a result is written out: for a terminal, a program, a browser or print."""
