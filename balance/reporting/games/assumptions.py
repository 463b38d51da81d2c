"""The open points of the rulebook that a run of whole games rests on."""

from balance.reporting.games.study import GameStudy, name_bots
from balance.reporting.numbers import counted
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
        f"Whole games are played by {name_bots(study.bots)}; people may value chips and actions "
        "differently. Each attempt is drawn from the card's odds.",
        *(
            f"{(on if getattr(setup.rules, point) else off).rstrip('.')} (zocken.{point})."
            for point, (on, off) in OPEN_POINTS.items()
            if point in met
        ),
        f"A game stops unfinished after {counted(setup.rules.round_limit, 'round')} "
        "(zocken.round_limit).",
    )
