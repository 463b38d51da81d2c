"""What whole games of Zocken assume, in words."""

import msgspec

from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import OPEN_POINTS
from balance.sim import wording as w
from balance.sim.play import bot_names
from balance.text.language import say
from balance.text.numbers import counted, decimal

# Bots that buy nothing, or only these, never meet the open points of the other actions.
_BUYS = {"simple": set(), "extra-roll": {"extra_roll"}}


def game_assumptions(setup: Setup) -> tuple[str, ...]:
    """What the figures rest on: the bots, and the open rules that these bots meet."""
    actions = setup.rules.open_actions
    buys = [_BUYS.get(bot, actions) if isinstance(bot, str) else actions for bot in setup.bots]
    bought = tuple(action for action in actions if any(action in each for each in buys))
    met = msgspec.structs.replace(setup.rules, actions=bought).open_points
    return (
        say(
            "Whole games are played by {bots}; people may choose differently. "
            "Each attempt is drawn from the card's odds.",
            bots=w.name_bots(bot_names(setup.bots)),
        ),
        *(
            f"{say(on if getattr(setup.rules, point) else off).rstrip('.')} (zocken.{point})."
            for point, (on, off) in OPEN_POINTS.items()
            if point in met
        ),
        say(
            "Seconds for a roll: {roll} (zocken.seconds_per_roll), and for the rest of a turn: "
            "{turn} (zocken.seconds_per_turn). An attempt is timed with all its rolls, and "
            "players roll together.",
            roll=decimal(setup.rules.seconds_per_roll, 1),
            turn=decimal(setup.rules.seconds_per_turn, 1),
        ),
        say(
            "A game stops unfinished after {rounds} (zocken.round_limit).",
            rounds=counted(setup.rules.round_limit, "round", "rounds"),
        ),
    )
