"""The result of `try`: what an idea means, its variants' odds, and its place in a deck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from balance.explain.captions import player_name
from balance.games.zocken.chances.columns import (
    ROLLED,
    luck_column,
    meaning_lines,
    odds_columns,
    odds_notes,
    score_chart,
    score_columns,
    skill_note,
)
from balance.games.zocken.chances.figures import CardOdds, Meaning
from balance.games.zocken.idea.pay import neighbours_table, pay_advice
from balance.games.zocken.idea.placement import Placement
from balance.games.zocken.idea.shared import OptionalDeckResult, TaskRow, task_columns
from balance.games.zocken.wording import REWARD_SPAN, SHARED_SKILL
from balance.odds.induction import Play
from balance.results import table as t
from balance.results.data import ForPeople, Span
from balance.results.finding import Finding
from balance.results.page import Block, Points, Prose
from balance.results.table import Column, Kind, Table
from balance.text.language import N_, digits, say
from balance.text.numbers import counted, listed, tick_percent

MOST_ACROSS = 6  # columns of a grid
RUNNERS_UP = 2
_SPARE = {ROLLED: 4, t.FRACTION: 5, t.ONE_IN: 6}  # variants are compared by their odds
_PLAYS = {"best": N_("with best play"), "casual": N_("with casual play")}


@dataclass(frozen=True, kw_only=True)
class VariantOdds(CardOdds, TaskRow):
    """A row of `try`. One with an `error` could not be solved, and has no figures."""

    read_back: str | None = None
    winning: tuple[str, ...] = ()
    losing: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    traps: ForPeople[tuple[Finding, ...]] = ()  # the same as findings
    # With a deck.
    suggested: int | None = None
    range: Span | None = None
    neighbours: tuple[str, ...] | None = None
    place: ForPeople[Placement | None] = None
    # With a target.
    nearest: bool | None = None
    miss: ForPeople[Fraction | None] = None
    error: str | None = None
    # Always blank, so that a row has every field of `odds`.
    text: None = None
    deck: None = None


@dataclass(frozen=True, kw_only=True)
class TryResult(OptionalDeckResult):
    """The odds of one goal, for each variant of its dice, rolls, keeping and players."""

    goal: str
    play: Play
    seed: int
    trials: int
    target: float | None  # the middle of `target_range`, if that is a chance
    target_mean: float | None  # or if it is a mean score
    target_range: Span | None
    cards: tuple[VariantOdds, ...]  # with the rolls changing fastest
    notes: tuple[str, ...]
    by_mean: ForPeople[bool]  # variants are compared by their mean score

    def blocks(self) -> Iterator[Block]:
        # One variant stands for the rest in words: the nearest, or else the last and fullest.
        solved = [card for card in self.cards if not card.error]
        card, alone = next((c for c in solved if c.nearest), solved[-1]), len(self.cards) == 1
        setup = say(N_("Card: {setup}") if alone else N_("Variant: {setup}"), setup=card.label)
        meaning = Meaning(card.read_back or "", card.winning, card.losing)
        yield Points(say("Goal: {goal}", goal=self.goal), (setup, *meaning_lines(meaning)))
        yield self._one_variant(card) if alone else self.table()
        if card.scores is not None:
            yield score_chart(card)
        yield from (*self._grid(), *self._unsolved(), *self._nearest(solved))
        if card.place and self.deck:
            variant = say("the variant with {setup}", setup=card.label)
            yield Prose(pay_advice(card.place, self.deck, say("this card") if alone else variant))
            yield neighbours_table(card.place)

    def table(self) -> Table[VariantOdds]:
        columns: list[Column[VariantOdds]] = [
            *task_columns(),
            *_figure_columns(self.play),
            Column(say("Pay"), t.WHOLE, lambda card: card.suggested),
            Column(say("Fits"), REWARD_SPAN, lambda card: card.range, spare=1),
            Column(say("Note"), t.TEXT, _note),
        ]
        return Table("variants", self._title(), columns, self.cards, self.notes, VariantOdds)

    def _title(self) -> str:
        play = say(_PLAYS[self.play])
        if any(card.players == "all" for card in self.cards):
            return say("Odds at a table of {players} {play}", players=self.players, play=play)
        return say("Odds {play}", play=play)

    def _one_variant(self, card: VariantOdds) -> Table[tuple[str, str]]:
        """Its figures one below the other, so that a narrow window leaves none out."""
        shown = Table("", "", _figure_columns(self.play), [card]).shown
        rows = [(each.column.heading, each.texts[0]) for each in shown]
        if len(seats := card.odds_by_seat) > 1:
            rows += [
                (player_name(at, len(seats), duel=len(seats) == 2), t.CHANCE.text(p))
                for at, p in enumerate(seats)
            ]
        columns: list[Column[tuple[str, str]]] = [
            Column(say("Figure"), t.TEXT, lambda row: row[0]),
            Column(say("Value"), Kind(str, numeric=False, role="code"), lambda row: row[1]),
        ]
        return Table("figures", self._title(), columns, rows, self.notes)

    def _grid(self) -> Iterator[Block]:
        """The odds alone, with the rolls across, where both the rolls and something else vary."""
        across = list(dict.fromkeys(card.rolls for card in self.cards))
        if len(self.cards) == len(across) or not 2 <= len(across) <= MOST_ACROSS:
            return

        def cell(step: int, first: VariantOdds) -> str:
            card = self.cards[self.cards.index(first) + step]
            return say("unsolved") if card.error else "> " * bool(card.nearest) + self._figure(card)

        columns = task_columns(rolls=False)
        for step, n in enumerate(across):
            heading = counted(n, "roll", "rolls") if isinstance(n, int) else say("Unlimited")
            columns.append(Column(heading, t.FIGURES, partial(cell, step)))
        notes = [say("> is nearest {target}.", target=self._target())] if self.target_range else []
        title = say("At a glance, {play}", play=say(_PLAYS[self.play]))
        if self.by_mean:
            title = say("Mean scores at a glance, {play}", play=say(_PLAYS[self.play]))
        yield Table("grid", title, columns, self.cards[:: len(across)], notes)

    def _unsolved(self) -> Iterator[Block]:
        about: dict[str, list[str]] = {}
        for card in self.cards:
            if card.error:  # the lines after its first only point into the goal
                about.setdefault(card.error.splitlines()[0], []).append(card.label)
        if about:
            lines = (f"{listed(labels)}: {why}" for why, labels in about.items())
            yield Points(say("Unsolved"), tuple(lines))

    def _nearest(self, solved: Sequence[VariantOdds]) -> Iterator[Block]:
        def line(card: VariantOdds) -> str:
            off = digits(f"{float(card.miss or 0) * (1 if self.by_mean else 100):.3g}")
            miss = say("{points} points off", points=off) if card.miss else say("on target")
            return f"{card.label}: {self._figure(card)}, {miss}"

        if self.target_range:
            count = sum(bool(card.nearest) for card in solved) + RUNNERS_UP
            near = sorted(solved, key=lambda card: card.miss or 0)[:count]
            yield Points(say("Nearest {target}", target=self._target()), tuple(map(line, near)))

    def _figure(self, card: VariantOdds) -> str:
        return t.DECIMAL.text(card.mean) if self.by_mean else t.CHANCE.text(card.odds)

    def _target(self) -> str:
        ends = dict.fromkeys(self.target_range or ())
        if self.by_mean:
            return say("a mean of {mean}", mean="-".join(digits(f"{end:.15g}") for end in ends))
        return "-".join(map(tick_percent, ends))


def _figure_columns(play: Play) -> list[Column[VariantOdds]]:
    """Those of `odds`, with a score card's mean first, and the other play where it differs."""

    def other(card: VariantOdds) -> object:
        return (card.odds_best if play == "casual" else card.odds_casual) if card.skill else None

    odds, *rest = odds_columns()
    columns: list[Column[VariantOdds]] = [
        *score_columns(play),
        replace(odds, kind=t.CHANCE),  # blank for an unsolved variant
        *rest,
        Column(say("Best play") if play == "casual" else say("Casual"), t.CHANCE, other, spare=1),
        Column(say("Skill"), t.POINTS, lambda card: card.skill or None, spare=1),
        replace(luck_column(), spare=3),
    ]
    return [replace(each, spare=_SPARE.get(each.kind, each.spare)) for each in columns]


def _note(card: VariantOdds) -> str:
    if card.error:
        return say("unsolved")
    return say("nearest") if card.nearest else ""


def variant_notes(cards: Sequence[VariantOdds], play: Play) -> Iterator[str]:
    """What stands below the table of variants."""
    yield from odds_notes(cards, play)
    if any(card.has_choice is False for card in cards):
        yield say("Pure luck: no choice changes the odds.")
    if any(card.skill for card in cards):
        yield skill_note()
    if any(card.skill and len(card.odds_by_seat) > 1 for card in cards):
        yield say(SHARED_SKILL)
    if len(cards) > 1 and any(card.place and card.place.is_guess for card in cards):
        yield say("The pay is a rough guess where no neighbour in the deck has chips.")
