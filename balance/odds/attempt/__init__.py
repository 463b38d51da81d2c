"""The rules of one player's attempt: which moves are legal after a throw, and what each does.

`referee` states the keeping rules, and `lines` the ways to fill a card's lines, both on the dice
of `bags`. `play` joins them with the goal, the rolls and the extra roll, for real dice. Examples,
advice and Roll it only choose among its moves. The solver lists the same moves as tables.
"""
