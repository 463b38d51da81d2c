"""`invent`: new cards with the odds that are asked for."""
