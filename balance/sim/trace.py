"""One game move by move, in words that can be checked against the rulebook."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from balance.results.data import BySeat, ForPeople
from balance.results.page import Block, Points, Prose
from balance.results.result import Result
from balance.results.table import Table
from balance.sim.play import Lineup, Standings, play
from balance.text.language import digits, say
from balance.text.phrase import Text
from balance.text.seats import ordinal


@dataclass(frozen=True, kw_only=True)
class Step:
    """One thing that happened."""

    round: int  # from 1; 0 is the deal
    seat: int | None
    kind: str
    text: str
    opens: ForPeople[bool] = True  # it begins a paragraph
    standing: ForPeople[str] = ""  # how things stand after it, which is said once a round


@dataclass(frozen=True, kw_only=True)
class Trace(Result):
    """The first game of a run."""

    players: int
    seed: int
    bots: tuple[str, ...]
    events: tuple[Step, ...]
    assumptions: tuple[str, ...]
    intro: ForPeople[Text]

    def table(self) -> Table[Step]:
        """A row for each event, for programs alone."""
        return Table("trace", say("One game"), [], self.events, row_type=type(self.events[0]))

    def blocks(self) -> Iterator[Block]:
        """For each round, a paragraph a turn and then how things stand."""
        yield Prose(str(self.intro))
        for number, steps in groupby(self.events, lambda event: event.round):
            turns: list[str] = []
            for step in steps:
                if step.opens or not turns:
                    turns.append(step.text)
                else:
                    turns[-1] += f" {step.text}"
            title = say("Round {number}", number=number) if number else say("The set-up")
            yield Points(title, tuple(filter(None, (*turns, step.standing))))
        if self.assumptions:
            yield Points(say("Where the rulebook is silent, we assume"), self.assumptions)


@dataclass(frozen=True, kw_only=True)
class OwnStep(Step):
    """A "note" of the game's own, the "standings" after a round, a "win", or "unfinished"."""

    standings: BySeat[object] = ()


def own_steps(lineup: Lineup, seed: int) -> Iterator[OwnStep]:
    """The first game of a run, from what any game gives: its notes and its standings."""
    notes: dict[int, list[str]] = {}
    (played,) = play(lineup, seed, [0], lambda at, text: notes.setdefault(at, []).append(text))
    last = len(played.standings)
    for number, standings in enumerate(played.standings, 1):
        for text in notes.get(number, ()):
            yield OwnStep(round=number, seat=None, kind="note", text=text)
        text = say("Standings in turn order: {standings}.", standings=_in_words(standings))
        yield OwnStep(round=number, seat=None, kind="standings", text=text, standings=standings)
    if played.stopped_at:
        text = say("The round limit is reached. The game is unfinished, and nobody wins.")
        yield OwnStep(round=last, seat=None, kind="unfinished", text=text)
        return
    for text in notes.get(last + 1, ()):
        yield OwnStep(round=last, seat=None, kind="note", text=text)
    for seat, share in enumerate(played.win):
        if share:
            player = ordinal(seat, lineup.players)
            text = (
                say("The {seat} player wins the game.", seat=player)
                if share == 1
                else say("The {seat} player shares the win.", seat=player)
            )
            yield OwnStep(round=last, seat=seat, kind="win", text=text)


def _in_words(standings: Standings) -> str:
    numbers = (each if isinstance(each, tuple) else (each,) for each in standings)
    return "; ".join(" / ".join(digits(f"{x:.12g}") for x in each) for each in numbers)
