"""How much work the solver takes on, and how it tells of a card that takes long."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic, thread_time

from balance.defaults import slow_card_listener
from balance.dice.pool import rough
from balance.errors import TaskError, TooBigError
from balance.odds.task import Task
from balance.text.language import say
from balance.text.numbers import whole

MAX_MEASURED = 30_000_000  # throws × the values read off each
MAX_JUDGEMENTS = 6_000_000  # classes × memories × calls, over all rolls
MAX_LISTED = 6_000_000  # outcomes and moves of a card with rules or lines
MAX_UNLIMITED_MEMORIES = 20_000
MAX_WORK = 200_000_000  # table entries, weighted by the length of their numbers
MAX_WORK_A_ROLL = 50_000_000  # one roll's tables are in memory together
MAX_LEVELS_WORK = 60_000_000  # table entries of a score with unlimited rolls, over all levels
_FEWEST_LEVELS = 100  # so that a card which is refused for its top is refused quickly
LONG_WORK = 40_000_000  # from here on a card takes seconds
LONG_SECONDS = 3.0  # of processor time; a card that was not foreseen to be long is so by then
SECONDS_BETWEEN = 2.0
WORTH_KEEPING = 300_000  # table entries; bigger tables are rebuilt when needed again


def check_size(size: int, limit: int, what: str, fix: str, field: str = "dice") -> None:
    """Raises `TooBigError` if `size` is past `limit`, saying of `what` and with the `fix`."""
    if size > limit:
        raise TooBigError(
            say(
                "solving this takes about {size} {what}, and the limit is {limit}; {fix}",
                size=rough(size),
                what=what,
                limit=whole(limit),
                fix=fix,
            ),
            field,
        )


def unbounded_value(value: str) -> TaskError:
    """The refusal of unlimited rolls for a goal whose `value` would need endless memory."""
    return TaskError(
        say(
            'with unlimited rolls, "{value}" can take ever new values that matter, so '
            "there is no finite solution; set rolls to a limit",
            value=value,
        ),
        "rolls",
    )


def check_work(entries: int, largest: int, widest: int = 0) -> None:
    """Refuses tables with too many `entries`, and announces those that take long.

    `largest` bounds the numbers, and `widest` is the most entries for any one roll.
    """
    bits = largest.bit_length()
    weight = 4 if bits < 64 else 12 + bits // 64  # past int64, each entry is an object
    if entries * weight <= min(LONG_WORK, MAX_WORK, MAX_WORK_A_ROLL):
        return
    fix = say("use fewer dice, rolls or players, less history in the goal, or no keeping")
    check_size(entries * weight, MAX_WORK, say("steps"), fix)
    check_size(widest * weight, MAX_WORK_A_ROLL, say("steps for one roll"), fix)
    if entries * weight > LONG_WORK:
        will_take_long()


def check_levels(levels: int, entries: int) -> None:
    """Refuses a score with unlimited rolls that has too many levels of so many `entries`."""
    fix = say("set rolls to a limit, or use fewer dice or smaller numbers")
    work = (levels + _FEWEST_LEVELS) * (entries + 200)
    check_size(work, MAX_LEVELS_WORK, say("steps"), fix, "rolls")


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
    """Names the card and the step in hand. Steps in a row on one card share its notice."""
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
    """Names the step that is now in hand."""
    if card := _in_hand.get():
        card.step = step


def will_take_long() -> None:
    """Tells the listener, once, that the card in hand is big."""
    card, tell = _in_hand.get(), slow_card_listener.get()
    if card and tell and card.told is None:
        card.told = monotonic()
        goal, dice = card.task.goal.text, card.task.dice
        tell(say('"{goal}" with {dice} is a big card, and may take a while.', goal=goal, dice=dice))


def progress(done: int, total: int) -> None:
    """Tells the listener how far a slow card has come, every few seconds."""
    card, tell = _in_hand.get(), slow_card_listener.get()
    if not card or not tell:
        return
    if card.told is None:
        if thread_time() - card.began > LONG_SECONDS:
            will_take_long()
    elif monotonic() - card.told >= SECONDS_BETWEEN:
        card.told = monotonic()
        tell(say("Working on {step}: {share}%", step=card.step, share=100 * done // total))
