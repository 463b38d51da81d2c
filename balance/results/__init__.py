"""What a command returns: a typed result, its findings, and the tables and plots for people."""
