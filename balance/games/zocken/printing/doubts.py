"""Why a card's goal may not be what its text means, found without keeping the printer waiting."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from balance.defaults import slow_card_listener
from balance.errors import TaskError
from balance.explain.traps import Trap, unsolved_traps
from balance.explain.traps.foregone import first_roll_trap
from balance.explain.traps.shapes import is_total
from balance.explain.traps.wording import different_pairs
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import TaskCard, solve_card
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.printing.example import MOST_DICE
from balance.games.zocken.wording import glued
from balance.odds.solve import solve_task
from balance.odds.task import seats_for
from balance.results.finding import Finding
from balance.run import Run
from balance.text.phrase import joined

MOST_OUTCOMES = 6**8  # of one throw, on a card that is solved just for its traps


class _TakesLongError(Exception):
    """Not a `TaskError`, which the solver would take for its answer, and remember."""


@contextmanager
def _unless_slow() -> Iterator[None]:
    """Leaves the block once the solver refuses a card, or says that it will take a while."""

    def give_up(notice: str) -> None:
        raise _TakesLongError

    token = slow_card_listener.set(give_up)
    try:
        with suppress(_TakesLongError, TaskError):
            yield
    finally:
        slow_card_listener.reset(token)


def _is_quick(card: TaskCard, run: Run) -> bool:
    if card.copies and card.task and card.task.dice.outcomes <= MOST_OUTCOMES:
        with _unless_slow():
            solve_card(card, run.players, basis_of(run))
            return True
    return False


def quick_analysis(deck: TaskDeck, run: Run) -> TaskAnalysis:
    """The analysis of just those cards that are solved quickly."""
    quick = tuple(card for card in deck.cards if _is_quick(card, run))
    return TaskAnalysis(replace(deck, cards=quick), run)


def _traps_if_unsolved(card: TaskCard, players: int) -> Iterator[Trap]:
    if not (task := card.task):
        return
    yield from unsolved_traps(task, seats_for(card.players, players))
    yield from different_pairs(task, f"{card.text}\n{card.text_de}")
    first = None
    if task.dice.count <= MOST_DICE and any(map(is_total, task.goal.nodes)):
        with _unless_slow():  # one roll shows whether a total is met at once or never
            first = first_roll_trap(task, solve_task(replace(task, rolls=1), 1))
    if first:
        yield first


def doubts_about(card: TaskCard, called: str, quick: TaskAnalysis) -> Iterator[Finding]:
    """The traps in its goal and the faults of its text, dismissed or not."""
    traps = quick.doubts.get(card.id)
    for trap in _traps_if_unsolved(card, quick.run.players) if traps is None else traps:
        if trap.doubts_goal:
            yield replace(trap, message=glued(": ", called, trap.message), card=card.id)
    if found := contradictions(card):
        message = glued(": ", called, joined(*(each.message for each in found)))
        yield replace(found[0], message=message, card=card.id)
