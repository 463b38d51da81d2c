"""Warnings about a card that can be solved, but may not be what its designer means."""

from balance.explain.traps.foregone import (
    first_roll_trap,
    foregone_trap,
    lone_contest,
    missing_faces,
    never_won,
    too_few_dice,
)
from balance.explain.traps.rolling import roll_traps
from balance.explain.traps.table import at_the_table, sides_as_colours, winning_traps
from balance.explain.traps.trap import Kind, Trap
from balance.explain.traps.wording import different_pairs, wording_traps
from balance.odds.solve import Odds
from balance.odds.task import Task

__all__ = ["BOX_DICE", "Kind", "Trap", "no_rival", "traps", "unsolved_traps"]

BOX_DICE = 8


def traps(
    task: Task, odds: Odds, pays: bool = False, box: int = BOX_DICE, text: str = ""
) -> tuple[Trap, ...]:
    """Every trap that a solved card falls into, with doubts about the goal first.

    A card `pays` if its score is its chips. The `box` holds so many dice. `text` is what
    the card says, in any of its languages.
    """
    foregone = None
    if odds.method != "given":
        foregone = first_roll_trap(task, odds) or foregone_trap(task, odds)
    never = foregone is not None and foregone == never_won(task)
    missing = missing_faces(task, never)
    found = (
        sides_as_colours(task, len(odds.seats)),
        missing,
        None if missing and never else foregone,
        *roll_traps(task),
        *wording_traps(task),
        *different_pairs(task, text),
        *winning_traps(task, odds, pays),
        *at_the_table(task, len(odds.seats), box),
    )
    return tuple(dict.fromkeys(filter(None, found)))


def unsolved_traps(task: Task, seats: int) -> tuple[Trap, ...]:
    """The traps that show without solving the card."""
    found = (
        lone_contest() if task.form == "contest" and seats == 1 else None,
        sides_as_colours(task, seats),
        missing_faces(task),
        too_few_dice(task),
        *roll_traps(task),
        *wording_traps(task),
    )
    return tuple(dict.fromkeys(filter(None, found)))


def no_rival() -> str:
    """Why a contest makes no sense for one player, and what to do."""
    return lone_contest().text
