"""Whole games of Zocken: the rules, the bots and the loop that plays them."""
