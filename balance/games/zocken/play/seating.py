"""Which bot plays Zocken in each seat."""

from typing import cast

from balance import defaults
from balance.errors import BalanceError, did_you_mean
from balance.games.zocken.play.setup import BOTS, Bot
from balance.run import Run, listed_bots, one_a_seat
from balance.text.language import say
from balance.text.numbers import listed


def seat_bots(run: Run) -> tuple[str | Bot, ...]:
    """One bot a seat, from one for all or a list of them."""
    bots = listed_bots(run) if run.bots is not None else (defaults.BOTS,)
    for bot in bots:
        if not callable(bot) and bot not in BOTS:
            hint = did_you_mean(str(bot), BOTS) or say("the bots are {bots}", bots=listed(BOTS))
            raise BalanceError(say('unknown bot "{bot}"; {fix}', bot=bot, fix=hint))
    return cast(tuple[str | Bot, ...], one_a_seat(bots, run))
