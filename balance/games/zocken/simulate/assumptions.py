"""What whole games of Zocken assume, in words."""

from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import OPEN_POINTS
from balance.sim import wording as w
from balance.sim.play import bot_names
from balance.text.language import say
from balance.text.numbers import counted, decimal

# Bots that buy nothing, or only extra rolls, never meet the other open points.
_MET = {"simple": {"bank_limit"}, "extra-roll": {"bank_limit", "spent_chips_return", "take_back"}}


def game_assumptions(setup: Setup) -> tuple[str, ...]:
    """What the figures rest on: the bots, and the open rules that these bots meet."""
    met = {
        point
        for bot in setup.bots
        for point in (_MET.get(bot, OPEN_POINTS) if isinstance(bot, str) else OPEN_POINTS)
    }
    return (
        say(
            "Whole games are played by {bots}; people may value chips and actions differently. "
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
