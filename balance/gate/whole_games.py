"""The figures of whole games, which every game has, and the limits that `[check]` sets on them."""

from collections.abc import Iterable, Iterator

import numpy as np

from balance.gate.settings import CheckSettings
from balance.gate.snapshot import Figure, Snapshot, seat_names
from balance.gate.wording import shown
from balance.results.finding import Finding
from balance.sim.play import Batch
from balance.sim.statistics import Mean
from balance.sim.tension import TENSION, TensionTally
from balance.sim.verdicts import judge_seats
from balance.sim.wording import in_a_sentence
from balance.text.language import digits, say
from balance.text.numbers import percent
from balance.text.phrase import later, phrase
from balance.text.seats import ordinal


def game_figures(batches: Iterable[Batch]) -> dict[str, Figure]:
    """A run's mean rounds, its share of unfinished games, each seat's wins, and its tension."""
    wins, rounds, tension = np.zeros(1), Mean(), TensionTally()
    for batch in batches:
        wins = wins + batch.win.sum(axis=0)
        rounds.add(batch.rounds)
        tension.add(batch)
    counts: dict[str, float] = {"unfinished": rounds.count - round(float(wins.sum()))}
    counts |= zip(seat_names(len(wins)), wins.tolist(), strict=True)
    figures = {"rounds": _mean(rounds)}
    figures |= {name: _chance(count, rounds.count) for name, count in counts.items()}
    for name, mean in tension.means().items():
        figures[name] = _chance(mean.total, mean.count) if name == "comeback" else _mean(mean)
    return figures


def _chance(hits: float, games: int) -> Figure:
    return Figure(chance=_rounded(hits, games), trials=games)


def _mean(mean: Mean) -> Figure:
    spread = round(mean.spread, 3)
    return Figure(mean=_rounded(mean.total, mean.count), spread=spread, trials=mean.count)


def _rounded(total: float, games: int) -> float:
    """A game's part of the total, with enough places to show a single game."""
    return round(total / games, len(str(games)))


def game_figure_names(players: int) -> dict[str, str]:
    """What people call the figures of `game_figures`."""
    wins = (say("wins of the {seat} player", seat=ordinal(n, players)) for n in range(players))
    names = {"rounds": say("rounds"), "unfinished": say("unfinished")}
    names |= zip(seat_names(players), wins, strict=True)
    return names | {name: in_a_sentence(say(label)) for name, label in TENSION.items()}


def game_faults(
    snapshot: Snapshot, check: CheckSettings, length: str, rate: float
) -> Iterator[Finding]:
    """The limits that whole games break by more than luck would at this false-alarm `rate`.

    `length` names the pair of settings that limit the rounds.
    """
    if not snapshot.games:
        return
    rounds, unfinished = snapshot.games["rounds"], snapshot.games["unfinished"]
    wins = [snapshot.games[name] for name in seat_names(snapshot.players)]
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
