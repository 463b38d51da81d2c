"""The result of `advise`: every choice with its odds, and the best one in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.dice.dice import Face
from balance.explain.scores import Score
from balance.games.zocken.advice.wording import RIVAL_MAY_BE_QUICKER, is_race, score_text
from balance.games.zocken.idea.shared import OptionalDeckResult
from balance.odds.task import Task
from balance.results import table as t
from balance.results.data import ForPeople
from balance.results.page import Block, Prose
from balance.results.table import Column, Table
from balance.text.language import say
from balance.text.numbers import Marked, decimal
from balance.text.phrase import Text
from balance.text.seats import ordinal

_MOST_SHOWN = 30  # choices, on cards with rules or lines


@dataclass(frozen=True, kw_only=True)
class ChoiceOdds:
    """A choice and what it is worth. On a score card, `p` is the chance of ending with a score."""

    move: ForPeople[Text]
    action: str
    keep: tuple[Face, ...]
    keep_text: str
    call: Face | None
    p: float
    exact: str | None
    p_extra_roll: float | None
    expected_rolls: float | None
    # On a score card.
    mean: float | None
    exact_mean: str | None
    mean_extra_roll: float | None
    # On a card with lines: each die that is placed, and its line from 1.
    lines: tuple[int, ...]
    place: tuple[Face, ...]
    # The dice that leave by a keeping rule.
    drop: tuple[Face, ...]
    lose: tuple[Face, ...]
    odds: ForPeople[Marked | None]
    odds_extra_roll: ForPeople[Marked | None]


@dataclass(frozen=True, kw_only=True)
class AdviceResult(OptionalDeckResult):
    """What to do after the throws so far."""

    goal: str
    state: str
    seat: int
    score: int | None
    tie_breakers: tuple[int, ...]  # the values that go with the score
    filled: tuple[int, ...]  # lines, from 1
    advice: Text
    choices: tuple[ChoiceOdds, ...]  # best first
    extra_roll_choices: tuple[ChoiceOdds, ...]  # with an extra roll bought now
    task: ForPeople[Task]
    read_back: ForPeople[Text]
    seats: ForPeople[int]
    beat: ForPeople[Score | None]
    rival: ForPeople[str]  # the throw that a `versus` card is played against

    def blocks(self) -> Iterator[Block]:
        yield Prose(str(self.read_back))
        if self.rival:
            yield Prose(say("The opponent has thrown {dice}.", dice=self.rival))
        if self.filled:
            lines = ", ".join(map(str, self.filled))
            yield Prose(say("Lines filled so far: {lines}.", lines=lines))
        title = say("With an extra roll bought now")
        for table in (self.table(), self._table("extra-roll", title, self.extra_roll_choices)):
            more = len(table.rows) - _MOST_SHOWN
            if more > 1 and (self.task.rules or self.task.form == "fill"):
                yield table.with_rows(table.rows[:_MOST_SHOWN])
                yield Prose(say("{count} more choices are in the CSV and JSON.", count=more))
            elif len(table.rows) > 1:
                yield table
        bar = say("no score yet") if self.beat is None else score_text(self.task, self.beat)
        if self.seat and self.seats == 2:
            yield Prose(say("You are the opponent, who rolls second, facing {bar}.", bar=bar))
        elif self.seat:
            yield Prose(
                say(
                    "You are the {seat} player of {seats}, facing {bar}.",
                    seat=ordinal(self.seat, self.seats),
                    seats=self.seats,
                    bar=bar,
                )
            )
        elif is_race(self.task, self.seats):
            yield Prose(say(RIVAL_MAY_BE_QUICKER))
        yield Prose(str(self.advice))

    def table(self) -> Table[ChoiceOdds]:
        title = say("Every choice, best first")
        if self.task.has_opponent:
            title = say("Every choice, the best for whoever makes it first")
        return self._table("choices", title, self.choices)

    def _table(self, name: str, title: str, rows: Sequence[ChoiceOdds]) -> Table[ChoiceOdds]:
        scored = self.task.form == "score"  # then the chip is for the mean

        def gain(choice: ChoiceOdds) -> str | None:
            if choice.p_extra_roll is None or scored:
                return None
            return f"+{decimal(100 * (choice.p_extra_roll - choice.p), 1)}"

        columns: list[Column[ChoiceOdds]] = [
            Column(say("Choice"), t.TEXT, lambda c: c.move),
            Column(say("Chance of a score") if scored else say("Odds"), t.CHANCE, lambda c: c.odds),
            Column(
                say("With extra roll"), t.CHANCE, lambda c: None if scored else c.odds_extra_roll
            ),
            Column(say("Points gained"), t.FIGURES, gain),
            Column(say("Mean rolls left"), t.DECIMAL, lambda c: c.expected_rolls),
            Column(say("Mean score"), t.DECIMAL, lambda c: c.mean),
            Column(say("Mean with extra roll"), t.DECIMAL, lambda c: c.mean_extra_roll),
        ]
        return Table(name, title, columns, rows, row_type=ChoiceOdds)
