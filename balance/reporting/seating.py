"""Which bot sits where, for whole games of either kind and for tuning."""

from collections.abc import Sequence
from typing import TypeVar

from balance.errors import BalanceError, did_you_mean
from balance.guessing.race.setup import POLICIES
from balance.language import say
from balance.reporting import defaults
from balance.reporting.numbers import counted, listed
from balance.reporting.run import Run
from balance.zocken.game.moves import Bot
from balance.zocken.game.setup import BOTS

Named = TypeVar("Named")


def seat_bots(run: Run) -> tuple[str | Bot, ...]:
    """One bot a seat, from one for all or a list of them."""
    bots = listed_bots(run) if run.bots is not None else (defaults.BOTS,)
    for bot in bots:
        if not callable(bot) and bot not in BOTS:
            hint = did_you_mean(str(bot), BOTS) or f"the bots are {listed(BOTS)}"
            raise BalanceError(f'unknown bot "{bot}"; {hint}')
    return one_a_seat(bots, run)


def listed_bots(run: Run) -> tuple[str | Bot, ...]:
    given = () if run.bots is None else run.bots
    if isinstance(given, str):
        given = [name.strip().lower() for name in given.split(",")]
    return tuple(given) if isinstance(given, Sequence) else (given,)


def one_a_seat(bots: tuple[Named, ...], run: Run) -> tuple[Named, ...]:
    if len(bots) not in (1, run.players):
        raise BalanceError(
            f"{counted(len(bots), 'bot')} for {run.players} players; name one bot for all seats "
            "or one for each, or change the number of players"
        )
    return bots * (run.players // len(bots))


def name_bots(names: Sequence[str]) -> str:
    if len(set(names)) == 1:
        return say("{count} {name} bots", count=len(names), name=names[0])
    return say("the bots {names}, from seat 0", names=listed(names, most=len(names)))


def bot_name(bot: str | Bot) -> str:
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def names_policies(run: Run) -> bool:
    """Whether a bot is named that only a race has."""
    return any(bot in POLICIES and bot not in BOTS for bot in listed_bots(run))


def names_task_bots(run: Run) -> bool:
    return any(callable(bot) or (bot in BOTS and bot not in POLICIES) for bot in listed_bots(run))
