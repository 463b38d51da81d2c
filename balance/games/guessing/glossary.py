"""What a report's reader needs to know of the guessing game's bots and settings."""

from balance.run import Run, listed_bots
from balance.sheets.chapter import setting_terms
from balance.text.language import N_, say

_BOTS = {
    "smart": N_("A computer player that buys or steals when its rules of thumb say that it pays."),
    "always": N_("A computer player that steals whenever it can."),
    "never": N_("A computer player that never steals."),
}


def glossary(run: Run) -> dict[str, str]:
    """The bots' names are ordinary words too, so only those that may have played are in it."""
    played = ["smart", run.settings.guessing.steal_policy, *listed_bots(run)]
    terms = {bot: say(meaning) for bot, meaning in _BOTS.items() if bot in played}
    return terms | setting_terms("guessing", run.settings.guessing)
