"""The open points of the rulebook that a run of whole games rests on."""

from balance.language import say
from balance.reporting.games.study import GameStudy
from balance.reporting.numbers import counted
from balance.reporting.seating import name_bots
from balance.zocken.game.rules import OPEN_POINTS

# Bots that buy nothing, or only extra rolls, never meet the other open points.
_MET = {"simple": {"bank_limit"}, "extra-roll": {"bank_limit", "spent_chips_return"}}


def game_assumptions(study: GameStudy) -> tuple[str, ...]:
    setup = study.setup
    met = {
        point
        for bot in setup.bots
        for point in (_MET.get(bot, OPEN_POINTS) if isinstance(bot, str) else OPEN_POINTS)
    }
    return (
        say(
            "Whole games are played by {bots}; people may value chips and actions differently. "
            "Each attempt is drawn from the card's odds.",
            bots=name_bots(study.bots),
        ),
        *(
            f"{say(on if getattr(setup.rules, point) else off).rstrip('.')} (zocken.{point})."
            for point, (on, off) in OPEN_POINTS.items()
            if point in met
        ),
        say(
            "A game stops unfinished after {rounds} (zocken.round_limit).",
            rounds=counted(setup.rules.round_limit, "round"),
        ),
    )
