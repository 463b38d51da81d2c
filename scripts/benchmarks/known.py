"""Odds of the big cards, worked out without the solver."""

from fractions import Fraction
from math import comb


def sixes(dice: int, rolls: int, at_least: int) -> Fraction:
    """Every six is kept, so each die has its rolls to itself."""
    hit = 1 - Fraction(5, 6) ** rolls
    return sum(
        comb(dice, hits) * hit**hits * (1 - hit) ** (dice - hits)
        for hits in range(at_least, dice + 1)
    )


def every_face(dice: int, rolls: int, missing: int = 6) -> Fraction:
    """One die of each face is kept, and the others are rolled."""
    if not missing or not rolls:
        return Fraction(not missing)
    free, chance = dice - (6 - missing), Fraction()
    for found in range(missing + 1):
        absent = missing - found
        ways = sum((-1) ** n * comb(found, n) * (6 - absent - n) ** free for n in range(found + 1))
        share = Fraction(comb(missing, found) * ways, 6**free)
        chance += share * every_face(dice, rolls - 1, absent)
    return chance


def highest(dice: int, sides: int, counted: int, at_least: int) -> Fraction:
    import icepool

    return icepool.d(sides).highest(dice, counted).probability(">=", at_least)
