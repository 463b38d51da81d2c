"""Names for programs, of bots and settings, with what a reader needs to know of each."""

import re
from collections.abc import Iterable, Mapping

import msgspec

from balance.games.zocken.rules import OPEN_POINTS
from balance.run import Run, listed_bots
from balance.text.language import N_, say

_BOTS = {
    "smart": N_("A computer player that buys or steals when its rules of thumb say that it pays."),
    "expert": N_("The strongest computer player, trained on many games."),
    "simple": N_("A computer player that tries its likeliest card and never spends a chip."),
    "extra-roll": N_("A computer player that tries its likeliest card and buys only extra rolls."),
    "random": N_("A computer player that makes its choices by chance."),
    "always": N_("A computer player that steals whenever it can."),
    "never": N_("A computer player that never steals."),
}


def glossary(run: Run) -> dict[str, str]:
    """Most bots' names are ordinary words too, so only those that may have played are in it."""
    played = ["smart", "expert", run.settings.guessing.steal_policy, *listed_bots(run)]
    terms = {bot: say(meaning) for bot, meaning in _BOTS.items() if bot in played}
    for table in ("zocken", "guessing", "rewards"):
        for key in msgspec.structs.asdict(getattr(run.settings, table)):
            meaning = say("A setting: {key} under [{table}] in balance.toml.", key=key, table=table)
            if table == "zocken" and key in OPEN_POINTS:
                on, off = map(say, OPEN_POINTS[key])
                meaning += " " + say("If true: {on} If false: {off}", on=on, off=off)
            terms[f"{table}.{key}"] = meaning
    return terms


def terms_in(texts: Iterable[str], terms: Mapping[str, str]) -> dict[str, str]:
    """A setting in brackets follows the sentence that explains it, and is passed over."""
    text = re.sub(r"\(\w+\.\w+\)", "", "\n".join(texts))
    words = re.findall(r"extra-roll|\w+(?:\.\w+)?", text)
    return {word: terms[word] for word in words if word in terms}
