"""The findings that any game can be given: on its seats, length, tension and unfinished games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from balance.results.finding import Finding
from balance.sim import wording as w
from balance.sim.outcome import Outcome
from balance.sim.statistics import rate_per_test
from balance.sim.verdicts import OFTEN_UNFINISHED, equal_share, seat_judgement, unequal_seats
from balance.text.language import N_, say
from balance.text.numbers import counted, decimal, percent, whole
from balance.text.phrase import Text, joined, later, phrase
from balance.text.seats import ordinal

STOPPED = N_("{count} of {games} did not finish within {rounds}: {share}.")
STOPPED_AS_THEY_ARE = N_("{count} of {games} as they are did not finish within {rounds}: {share}.")
STOPPED_WITH = N_("{count} of {games} with {change} did not finish within {rounds}: {share}.")
PLAY_MORE = phrase("Play more games.")


@dataclass(frozen=True)
class Wording:
    """The sentences that a game may put in its own words, each marked with `N_`."""

    playing: str = N_("Playing games")
    seats_spread: str = N_(
        "The {best} player wins {most} of games, and the {worst} player {least}."
    )
    length: str = N_("A game takes about {rounds} rounds{usually}.")
    comebacks: str = N_(
        "Players who are behind at half time win {share} of games, and the lead changes about "
        "{changes} times a game."
    )
    decided_fix: str = N_(
        "Help whoever is behind, or let late rounds count for more, and try it with --compare."
    )
    players_differ: str = N_("The bots differ, so this mixes skill with the seat.")
    unfinished_fix: str = N_("Look for a rule that stalls the game, or raise its round_limit.")
    fewer_games: str = N_("These games are long, so fewer were played; --games asks for more.")
    findings_title: str = N_("What the games show")
    idle: str = N_("--compare {change} changes nothing in these games, with these bots.")
    idle_fix: str = N_("Compare another value, or other bots.")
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


def seat_finding(runs: Sequence[Outcome], alike: bool, words: Wording, remedy: Text) -> Finding:
    """Whether the seats are fair, by a run of each kind of bot. The players must be `alike`."""
    wins = list(zip(*(run.seats for run in runs), strict=True))
    unequal, even = unequal_seats(runs) if alike else [], equal_share(runs[0])
    ranked = sorted(range(len(wins)), key=lambda seat: sum(win.value for win in wins[seat]))
    best = [ranked[-1], *(s for s in ranked if s in unequal and wins[s][0].value > even)][-1]
    worst = [*(s for s in ranked if s in unequal and wins[s][0].value < even), ranked[0]][0]
    spread = phrase(
        words.seats_spread,
        best=later(ordinal, best, len(wins)),
        most=later(w.share_range, wins[best]),
        worst=later(ordinal, worst, len(wins)),
        least=later(w.share_range, wins[worst]),
    )
    if not alike:
        return Finding("seats", "note", joined(spread, phrase(words.players_differ)))
    if unequal:
        share = phrase("An equal share is {share}.", share=later(percent, even, 0))
        bots = phrase("The figures come from two kinds of bot.") if len(runs) > 1 else ""
        message = joined(spread, share, bots)
        return Finding("seat_advantage", "warning", message, remedy=remedy, weight=0.75)
    if all(each.answer == "fair" and each.sure for each in map(seat_judgement, runs)):
        return Finding("seats", "fine", phrase("The seats win about equally often."))
    unclear = phrase("These games are too few to tell whether the seats are fair.")
    return Finding("seats", "note", joined(spread, unclear), remedy=PLAY_MORE, weight=0.5)


def length_finding(outcome: Outcome, words: Wording) -> Finding:
    """How many rounds a game takes."""
    if outcome.cut_short:
        message = phrase("Too many games are unfinished to say how long one takes.")
        return Finding("length", "note", message)
    if outcome.one_length:
        rounds = later(counted, round(outcome.rounds.value), "round", "rounds")
        return Finding("length", "note", phrase("Every game took {rounds}.", rounds=rounds))
    usually = later(w.usually, outcome.lengths)
    message = phrase(words.length, rounds=later(w.about, outcome.rounds), usually=usually)
    return Finding("length", "note", message)


def tension_findings(
    runs: Sequence[Outcome], alike: bool, words: Wording, limit: float
) -> Iterator[Finding]:
    """Warns if the half-time leader wins more than `limit`, and else says how open games stay.

    The first run must rule out luck, and those of other bots must agree. Unless the players are
    `alike`, a leader who stays ahead may just be the better player.
    """
    tension = runs[0].tension
    wins = [win for run in runs if (win := run.tension.runaway) and win.value > limit]
    if alike and len(wins) == len(runs) and wins[0].above(limit, rate_per_test(1)):
        message = phrase(
            "The game is decided early: whoever leads at half time wins {share} of the time.",
            share=later(w.share_range, wins),
        )
        detail = phrase("warnings.decided_early allows {limit}.", limit=later(percent, limit))
        fix = phrase(words.decided_fix)
        yield Finding("decided_early", "warning", message, detail=detail, remedy=fix, weight=0.6)
    elif tension.comeback and tension.lead_changes:
        share = later(w.share_range, [tension.comeback])
        mean = tension.lead_changes
        changes = later(decimal, mean.value, 2) if mean.value < 0.1 else later(w.about, mean)
        yield Finding("tension", "note", phrase(words.comebacks, share=share, changes=changes))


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
