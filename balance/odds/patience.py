"""Tells a listener that a card takes long, and how far it has got."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic, thread_time

from balance.language import say
from balance.odds.task import Task
from balance.playing import slow_card_listener

LONG_SECONDS = 3.0  # of processor time; a card that was not foreseen to be long is so by then
SECONDS_BETWEEN = 2.0


@dataclass
class _Card:
    task: Task
    step: str = ""
    began: float = 0  # processor time, not counting what was spent between its steps
    spent: float = 0
    told: float | None = None  # when the listener last heard of it


_latest: ContextVar[_Card | None] = ContextVar("latest", default=None)
_in_hand: ContextVar[_Card | None] = ContextVar("in_hand", default=None)


@contextmanager
def working_on(task: Task, step: str) -> Iterator[None]:
    """Steps that follow each other on one card share its notice."""
    card = _latest.get()
    if card is None or card.task != task:
        _latest.set(card := _Card(task))
    card.step, card.began = step, thread_time() - card.spent
    token = _in_hand.set(card)
    try:
        yield
    finally:
        _in_hand.reset(token)
        card.spent = thread_time() - card.began


def now_at(step: str) -> None:
    if card := _in_hand.get():
        card.step = step


def will_take_long() -> None:
    card, tell = _in_hand.get(), slow_card_listener.get()
    if card and tell and card.told is None:
        card.told = monotonic()
        goal, dice = card.task.goal.text, card.task.dice
        tell(say('"{goal}" with {dice} is a big card, and may take a while.', goal=goal, dice=dice))


def progress(done: int, total: int) -> None:
    card, tell = _in_hand.get(), slow_card_listener.get()
    if not card or not tell:
        return
    if card.told is None:
        if thread_time() - card.began > LONG_SECONDS:
            will_take_long()
    elif monotonic() - card.told >= SECONDS_BETWEEN:
        card.told = monotonic()
        tell(say("Working on {step}: {share}%", step=card.step, share=100 * done // total))
