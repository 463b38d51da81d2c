"""Pools of dice, the throws they can show and the moves between them."""
