"""The findings that any game can be given: on its seats, and on games that did not end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from balance.results.finding import Finding
from balance.sim import wording as w
from balance.sim.outcome import Outcome
from balance.sim.verdicts import OFTEN_UNFINISHED, SeatVerdict
from balance.text.language import N_, say
from balance.text.numbers import counted, whole
from balance.text.phrase import Text, later, phrase
from balance.text.seats import ordinal

STOPPED = N_("{count} of {games} did not finish within {rounds}: {share}.")
STOPPED_AS_THEY_ARE = N_("{count} of {games} as they are did not finish within {rounds}: {share}.")
STOPPED_WITH = N_("{count} of {games} with {change} did not finish within {rounds}: {share}.")


@dataclass(frozen=True)
class Wording:
    """The sentences that a game may put in its own words, each marked with `N_`."""

    playing: str = N_("Playing games")
    seats_unfair: str = N_("The seats do not win equally often.")
    seats_fair: str = N_("The seats win about equally often.")
    seats_spread: str = N_(
        "The {best} player ({best_bot}) wins {most} of games, and the {worst} player "
        "({worst_bot}) {least}."
    )
    players_differ: str = N_("The bots differ, so this mixes skill with the seat.")
    unfinished_fix: str = N_("Look for a rule that stalls the game, or raise its round_limit.")
    fewer_games: str = N_("These games are long, so fewer were played; --games asks for more.")
    findings_title: str = N_("What the games show")
    idle: str = N_("--compare {change} changes nothing in these games, with these bots.")
    paired: str = N_(
        "Both are played with the same luck, so a change is measured game by game. A change of a "
        "percentage is in percentage points."
    )


class VerdictName(NamedTuple):
    """What a verdict is about, for a cell and for a sentence. Each is marked with `N_`."""

    short: str
    long: str


SEATS = VerdictName(N_("seats"), N_("Whether the seats are fair"))
IDLE_WITH_DECK = N_(
    "--compare {change} changes nothing in these games: the rule never came "
    "into play with this deck and these bots."
)


def seat_finding(
    seats: SeatVerdict, bots: Sequence[str], alike: bool, words: Wording, remedy: Text = ""
) -> Finding:
    """Whether the seats are fair. That cannot be told unless the players are `alike`."""
    spread = phrase(
        words.seats_spread,
        best=later(ordinal, seats.best, len(bots)),
        best_bot=bots[seats.best],
        most=later(w.share, seats.wins[seats.best]),
        worst=later(ordinal, seats.worst, len(bots)),
        worst_bot=bots[seats.worst],
        least=later(w.share, seats.wins[seats.worst]),
    )
    if not alike:
        return Finding("seats", "note", spread, detail=phrase(words.players_differ))
    if seats.unfair:
        message = phrase(words.seats_unfair)
        return Finding("seat_advantage", "warning", message, detail=spread, remedy=remedy)
    if seats.fair:
        return Finding("seats", "fine", phrase(words.seats_fair), detail=spread)
    return Finding("seats", "note", spread)


def unfinished_findings(
    outcome: Outcome, limit: int, words: Wording, sentence: str = STOPPED, change: str = ""
) -> Iterator[Finding]:
    """Says so if any game reached the round `limit`, in one of the `STOPPED` sentences."""
    if share := outcome.unfinished.value:
        yield Finding(
            "unfinished",
            "warning" if share >= OFTEN_UNFINISHED else "note",
            later(_stopped, sentence, outcome, limit, change),
            detail=phrase(
                "Nobody wins those, so wins add up to less than 100% and lengths are cut short."
            ),
            remedy=phrase(words.unfinished_fix),
            weight=1,
        )


def _stopped(sentence: str, outcome: Outcome, limit: int, change: str) -> str:
    return say(
        sentence,
        count=whole(round(outcome.unfinished.value * outcome.games)),
        games=counted(outcome.games, "game", "games"),
        change=change,
        rounds=counted(limit, "round", "rounds"),
        share=w.share(outcome.unfinished),
    )
