"""Seats as people name them, from the first player to the last. Programs count them from 0."""

from balance.text.language import N_, say

# In German these end in -e, and each sentence adds the ending of its case: "{seat}n Spieler".
_ORDINALS = (N_("first"), N_("second"), N_("third"), N_("fourth"), N_("fifth"), N_("last"))
LAST = len(_ORDINALS) - 1


def place(seat: int, seats: int) -> int:
    """The last seat has the same place at every table, so that a column of them sorts."""
    return LAST if 0 < seat == seats - 1 else seat


def ordinal(seat: int, seats: int = LAST + 1) -> str:
    """For a sentence that says "the {seat} player"."""
    return say(_ORDINALS[place(seat, seats)])


def seat_name(seat: int, seats: int = LAST + 1) -> str:
    """For a heading, a cell or a legend."""
    name = say("{seat} player", seat=ordinal(seat, seats))
    return name[0].upper() + name[1:]


def seat_tick(seat: int, seats: int) -> str:
    """For an axis with little room."""
    return say("last") if place(seat, seats) == LAST else say(_SHORT[seat])


_SHORT = (N_("1st"), N_("2nd"), N_("3rd"), N_("4th"), N_("5th"))
