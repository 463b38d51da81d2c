"""The figures of whole games, which every game has, and the limits that `[check]` sets on them."""

from collections.abc import Iterable, Iterator

import numpy as np

from balance.gate.settings import CheckSettings
from balance.gate.snapshot import Figure, Snapshot, seat_names
from balance.gate.wording import shown
from balance.results.finding import Finding
from balance.sim.play import Batch
from balance.sim.verdicts import judge_seats
from balance.text.language import digits, say
from balance.text.numbers import percent
from balance.text.phrase import later, phrase
from balance.text.seats import ordinal


def game_figures(batches: Iterable[Batch]) -> dict[str, Figure]:
    """The mean rounds of a run, its share of unfinished games, and each seat's share of wins."""
    count, wins, total, squares = 0, np.zeros(1), 0.0, 0.0
    for batch in batches:
        rounds = batch.rounds
        count, wins = count + len(rounds), wins + batch.win.sum(axis=0)
        total += float(rounds.sum(dtype=np.float64))
        squares += float(np.square(rounds, dtype=np.float64).sum())
    places = len(str(count))  # fine enough to show a single game
    spread = max(0.0, squares / count - (total / count) ** 2) ** 0.5
    counts: dict[str, float] = {"unfinished": count - round(float(wins.sum()))}
    counts |= zip(seat_names(len(wins)), wins.tolist(), strict=True)
    return {
        "rounds": Figure(mean=round(total / count, places), spread=round(spread, 3), trials=count),
        **{
            name: Figure(chance=round(n / count, places), trials=count)
            for name, n in counts.items()
        },
    }


def game_figure_names(players: int) -> list[str]:
    """What people call the figures of `game_figures`, in their order."""
    wins = (say("wins of the {seat} player", seat=ordinal(n, players)) for n in range(players))
    return [say("rounds"), say("unfinished"), *wins]


def game_faults(
    snapshot: Snapshot, check: CheckSettings, length: str, rate: float
) -> Iterator[Finding]:
    """The limits that whole games break by more than luck would at this false-alarm `rate`.

    `length` names the pair of settings that limit the rounds.
    """
    if not snapshot.games:
        return
    rounds, unfinished, *wins = snapshot.games.values()
    table = snapshot.table_text
    seats = judge_seats([win.estimate for win in wins], check.seat_advantage, rate)
    if seats.favoured:
        message = phrase(
            "With {table}, the {seat} player wins {share}; check.seat_advantage allows {most}.",
            table=table,
            seat=later(ordinal, seats.best, len(wins)),
            share=later(shown, wins[seats.best]),
            most=later(percent, seats.most),
        )
        remedy = phrase("Give the other seats a better start, or raise that limit.")
        yield Finding("seat_advantage", "fix", message, remedy=remedy)
    for end, breaks, remedy in (
        ("min", rounds.estimate.below, phrase("Make the game longer, or lower that limit.")),
        ("max", rounds.estimate.above, phrase("Make the game shorter, or raise that limit.")),
    ):
        if breaks(limit := getattr(check, f"{end}_{length}"), rate):
            message = phrase(
                "With {table}, a game lasts {rounds} rounds; check.{key} is {limit}.",
                table=table,
                rounds=later(shown, rounds),
                key=f"{end}_{length}",
                limit=later(digits, f"{limit:g}"),
            )
            yield Finding("game_length", "fix", message, remedy=remedy)
    if unfinished.estimate.above(check.max_unfinished, rate):
        message = phrase(
            "With {table}, {share} of games reach the round limit; check.max_unfinished"
            " is {limit}.",
            table=table,
            share=later(shown, unfinished),
            limit=later(percent, check.max_unfinished),
        )
        remedy = phrase("Make the game shorter, or raise its round_limit.")
        yield Finding("unfinished", "fix", message, remedy=remedy)
