"""Checks the options of `tune`, and makes a `Brief` of them."""

from collections.abc import Iterable
from dataclasses import replace

from balance.errors import BalanceError, did_you_mean
from balance.games.zocken.analysis import basis_of
from balance.games.zocken.card import TUNABLE
from balance.games.zocken.play.seating import seat_bots
from balance.games.zocken.tune.proposal import Brief
from balance.run import Bots, Run
from balance.text.language import say


def read_brief(
    run: Run, vary: str | Iterable[str], limit: int | None, games: int, bots: "Bots"
) -> Brief:
    """`vary` and `bots` may be text, such as "dice,rolls". `limit` counts changed cards."""
    fields = _words(vary) if isinstance(vary, str) else list(vary)
    for word in fields:
        if word not in TUNABLE:
            fix = did_you_mean(word, TUNABLE) or say("name dice, rolls or both: dice,rolls")
            raise BalanceError(say('"{word}" cannot be varied; {fix}', word=word, fix=fix))
    for name, count in (("games", games), ("max-changes", 0 if limit is None else limit)):
        if not isinstance(count, int) or count < 0:
            raise BalanceError(
                say(
                    "{name} must be a whole number, 0 or more, not {given}",
                    name=name,
                    given=repr(count),
                )
            )
    return Brief(
        run.players,
        games,
        frozenset(fields) - {"chips"},
        limit,
        seat_bots(replace(run, bots=_words(bots) if isinstance(bots, str) else bots)),
        run.settings.rewards,
        run.settings.zocken,
        basis_of(run),
    )


def _words(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
