"""What a report's reader needs to know of Zocken's bots and settings."""

from balance.games.zocken.rules import OPEN_POINTS
from balance.run import Run, listed_bots
from balance.sheets.chapter import setting_terms
from balance.text.language import N_, say

_BOTS = {
    "smart": N_("A computer player that buys or steals when its rules of thumb say that it pays."),
    "expert": N_("The strongest computer player, trained on many games."),
    "simple": N_("A computer player that tries its likeliest card and never spends a chip."),
    "extra-roll": N_("A computer player that tries its likeliest card and buys only extra rolls."),
    "random": N_("A computer player that makes its choices by chance."),
}


def glossary(run: Run) -> dict[str, str]:
    """Most bots' names are ordinary words too, so only those that may have played are in it."""
    played = ["smart", "expert", *listed_bots(run)]
    terms = {bot: say(meaning) for bot, meaning in _BOTS.items() if bot in played}
    terms |= setting_terms("zocken", run.settings.zocken)
    for key, (on, off) in OPEN_POINTS.items():
        terms[f"zocken.{key}"] += " " + say(
            "If true: {on} If false: {off}", on=say(on), off=say(off)
        )
    return terms | setting_terms("rewards", run.settings.rewards)
