"""What a report's reader needs to know of Zocken's bots and settings."""

from balance.games.zocken.rules import OPEN_POINTS
from balance.run import Run, listed_bots
from balance.sheets.chapter import setting_terms
from balance.text.language import N_, say

_BOTS = {
    "smart": N_("A computer player that does what its rules of thumb say will pay."),
    "expert": N_("The strongest computer player, trained on many games."),
    "simple": N_("A computer player that tries its likeliest card and never spends a chip."),
    "extra-roll": N_("A computer player that tries its likeliest card and buys only extra rolls."),
    "random": N_("A computer player that makes its choices by chance."),
}
_WHERE_CHIPS_WIN = {
    "simple": N_("A computer player that tries the card with the greatest mean gain."),
    "extra-roll": N_("A computer player that plays like simple, but buys extra rolls that pay."),
}


def glossary(run: Run) -> dict[str, str]:
    """Most bots' names are ordinary words too, so only those that may have played are in it."""
    played = ["smart", "expert", *listed_bots(run)]
    rules = run.settings.zocken
    bots = _BOTS | _WHERE_CHIPS_WIN if rules.won_by_chips else _BOTS
    terms = {bot: say(meaning) for bot, meaning in bots.items() if bot in played}
    terms |= setting_terms("zocken", rules)
    for key in rules.open_points:
        on, off = OPEN_POINTS[key]
        terms[f"zocken.{key}"] += " " + say(
            "If true: {on} If false: {off}", on=say(on), off=say(off)
        )
    return terms | setting_terms("rewards", run.settings.rewards)
