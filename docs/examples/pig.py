"""Pig: roll a die as often as you dare, but a 1 loses all that you rolled this turn.

The first to reach the target wins at once. Try it:

    balance simulate --game pig.py --players 2
"""

from dataclasses import dataclass


@dataclass
class Settings:
    """What --set and --compare may change."""

    target: int = 100
    sides: int = 6
    hold_at: int = 20


def steady(settings, scores, seat, turn):
    """Rolls again until the turn is worth `hold_at`, or enough to win."""
    return turn < settings.hold_at and scores[seat] + turn < settings.target


def chaser(settings, scores, seat, turn):
    """Risks more the further it is behind, and less when it leads."""
    behind = max(scores[:seat] + scores[seat + 1 :]) - scores[seat]
    return turn < settings.hold_at + behind / 8 and scores[seat] + turn < settings.target


settings = Settings()
bots = {"steady": steady, "chaser": chaser}  # the first is the default


def take_turn(table, scores, seat):
    """The points that this seat banks."""
    dice = table.random("dice", seat)
    rolls = []
    while True:
        rolls.append(dice.randint(1, table.settings.sides))
        if rolls[-1] == 1:
            table.note(f"Player {seat + 1} rolls {rolls} and banks nothing.")
            return 0
        if not table.bots[seat](table.settings, scores, seat, sum(rolls)):
            table.note(f"Player {seat + 1} rolls {rolls} and banks {sum(rolls)}.")
            return sum(rolls)


def play(table):
    """One game. It yields the scores after every round, and the highest at the end wins."""
    scores = [0] * table.players
    while max(scores) < table.settings.target:
        for seat in range(table.players):
            scores[seat] += take_turn(table, scores, seat)
            if scores[seat] >= table.settings.target:
                break
        yield scores
