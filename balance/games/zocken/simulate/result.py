"""The result of `simulate` for Zocken, and the tables in which people read it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.simulate.outcome import ActionWorth, ChipWorth, Luck, Skill, Verdict
from balance.games.zocken.wording import CHIPS, method_notes
from balance.odds.induction import Play
from balance.results import table as t
from balance.results.data import ForPeople, Span
from balance.results.page import Plot
from balance.results.table import Column, Table
from balance.sheets.result import DeckResult
from balance.sim import wording as w
from balance.sim.outcome import MANY_UNFINISHED
from balance.sim.result import SEAT, Average, GamesResult, Percentiles, Seat
from balance.sim.statistics import Estimate
from balance.sim.verdicts import Firmness
from balance.text.language import N_, say
from balance.text.numbers import Marked, counted, percent, whole
from balance.text.seats import place

_NO_REWARD = {
    "too_weak": N_("always hurts"),
    "too_strong": N_("always helps"),
    "unclear": N_("unclear"),
}
_IN_MARKET = (
    *("id", "name", "players", "p", "p_extra_roll", "method", "chips", "penalty", "offered"),
    *("picked", "deck"),
)


@dataclass(frozen=True, kw_only=True)
class CheckedSeat(Seat):
    """A field that opens with `check_` is the same figure from the bots that check the run."""

    check_win: Estimate | None


@dataclass(frozen=True)
class CheckedAction(ActionWorth):
    """A row of the table of chip actions."""

    check_loss_per_chip: Estimate | None


@dataclass(frozen=True, kw_only=True)
class DealtCard:
    """What a card does in play. `Outcome`, `CardOutcome` and `NeutralReward` explain the figures.

    Those that have no meaning in this game are None.
    """

    id: str
    name: str
    players: str
    p: float
    p_extra_roll: float | None
    method: str
    chips: int | str | None
    penalty: int
    offered: int | None
    picked: int | None
    dealt: int | None
    effect: Estimate | None
    check_effect: Estimate | None
    held: Estimate | None
    stuck: Estimate | None
    neutral_verdict: Verdict | None
    neutral: Estimate | None
    per_chip: Estimate | None
    deck: str
    label: ForPeople[str]
    odds: ForPeople[Marked]
    odds_extra_roll: ForPeople[Marked | None]


@dataclass(frozen=True)
class ChipsInPlay:
    """The most that the players hold at once, in half of the games and in 99% of them."""

    p50: float
    p50_interval: Span
    p99: float
    p99_interval: Span


@dataclass(frozen=True, kw_only=True)
class SizeRounds(Percentiles):
    """The length at one table size; `value` is the mean."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class SizeSeat(Seat):
    """One seat at one table size, with the figures of that table."""

    players: int
    rounds: SizeRounds
    unfinished: Estimate
    games: int
    minutes: Percentiles
    chips_in_play: ChipsInPlay


@dataclass(frozen=True)
class Lengths:
    """The percentiles of one table size, as a row. None: not so many games were finished."""

    players: int
    rounds_p10: Estimate | None
    rounds_p50: Estimate | None
    rounds_p90: Estimate | None
    minutes_p10: Estimate | None
    minutes_p50: Estimate | None
    minutes_p90: Estimate | None
    chips_in_play_p50: Estimate
    chips_in_play_p99: Estimate


@dataclass(frozen=True)
class NamedFigure:
    """A figure behind a verdict; its name is a seat, a card's id or an action."""

    name: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class BotsAnswer:
    """What one table of bots makes of one verdict."""

    bots: tuple[str, ...]
    games: int
    answer: str
    sure: bool
    figures: tuple[NamedFigure, ...]


@dataclass(frozen=True)
class CheckedVerdict:
    """A verdict by the run's own bots, and by those that check them."""

    verdict: str
    firmness: Firmness | Literal["unchecked"]
    opinions: tuple[BotsAnswer, ...]


@dataclass(frozen=True, kw_only=True)
class ZockenResult(GamesResult, DeckResult):
    """What whole games with a task deck show. `Outcome` explains the figures."""

    play: Play
    seats: tuple[CheckedSeat, ...]
    minutes: Percentiles
    chips_in_play: ChipsInPlay
    attempts: Average
    ties: Estimate
    tie_breaks: Estimate | None  # None where chips win, as is the next
    bank_dry: Estimate | None
    effect_spread: Estimate | None
    luck: Luck | None
    skill: Skill
    chip: ChipWorth
    reward_range: tuple[int, int]
    actions: tuple[CheckedAction, ...]
    table_sizes: tuple[SizeSeat, ...]
    verdicts: tuple[CheckedVerdict, ...]
    cards: tuple[DealtCard, ...]
    prices: tuple[object, ...] = ()  # with --prices
    has_hands: ForPeople[bool]
    checker: ForPeople[str]  # the bot that checked the run, if any did
    lengths: ForPeople[tuple[Lengths, ...]]
    size_notes: ForPeople[tuple[str, ...]]

    def tables(self) -> dict[str, Table[Any]]:
        """Every table, by its field of `Simulation`."""
        points = say("Points are percentage points of a player's chance of winning.")
        if self.has_hands:
            points += " " + say("The spread is the standard deviation of the cards' effects.")
        wins = Column[CheckedSeat](self._checked(say("Wins")), w.SHARE, lambda s: s.check_win)
        return {
            "seats": self.seats_table("game-seats", say("A shared win is split."), [wins]),
            "figures": self.figures_table("game-figures", say("How the games go"), points),
            "actions": self._actions_table(),
            "cards": self._cards_table(),
            "table_sizes": self._sizes_table(),
            "lengths": self._lengths_table(),
        }

    def report_tables(self) -> Iterable[Table[Any]]:
        """The same, with the figures first."""
        tables = self.tables()
        return ({"figures": tables["figures"]} | tables).values()

    def plots(self) -> Iterator[Plot]:
        """The pictures for a report."""
        from balance.games.zocken.simulate.plots import game_plots

        return game_plots(self)

    def _checked(self, heading: str) -> str:
        return f"{heading}, {self.checker}"

    def _actions_table(self) -> Table[CheckedAction]:
        per_chip = say("For each chip")
        columns: list[Column[CheckedAction]] = [
            Column(say("Action"), t.TEXT, lambda a: say(ACTIONS[a.action].label)),
            Column(say("Cost"), t.WHOLE, lambda a: a.cost),
            Column(say("Bought a game"), w.MEAN, lambda a: a.bought),
            Column(say("Loss without it"), w.SIZE, lambda a: a.loss),
            Column(per_chip, w.SIZE, lambda a: a.loss_per_chip),
            Column(self._checked(per_chip), w.SIZE, lambda a: a.check_loss_per_chip),
            Column(say("Remark"), t.TEXT, lambda a: "" if a.bought.value else say("never bought")),
        ]
        note = say(
            "Bought: by the whole table. Loss: the points of winning chance lost by a player "
            "who alone may not buy it; below 0, these bots do better without it."
        )
        title = say("What each action is worth")
        return Table("game-actions", title, columns, self.actions, [note], CheckedAction)

    def _cards_table(self) -> Table[DealtCard]:
        picks = say(
            "Picked: how often the bots chose the card in these games, of the times that they "
            "could. A card that nobody picks stays, and so is on offer more often."
        )
        columns: list[Column[DealtCard]] = [
            Column(say("Card"), t.TEXT, lambda card: card.label),
            Column(say("Odds"), t.CHANCE, lambda card: card.odds),
            Column(say("With extra roll"), t.CHANCE, lambda card: card.odds_extra_roll),
            Column(say("Chips"), CHIPS, lambda card: card.chips),
            Column(say("Penalty"), t.WHOLE, lambda card: card.penalty or None),
            Column(say("Picked"), t.FIGURES, _picked_cell, int(self.has_hands), picks),
        ]
        methods = list(method_notes(card.method for card in self.cards))
        if not self.has_hands:
            title = say("How often each card is picked")
            return Table("game-cards", title, columns, self.cards, methods, DealtCard, _IN_MARKET)
        held = say("Turns held: the player's own turns until it leaves the hand, or play ends.")
        columns += [
            Column(say("Effect"), w.POINTS, lambda card: card.effect),
            Column(self._checked(say("Effect")), w.POINTS, lambda card: card.check_effect),
            Column(say("Turns held"), w.MEAN, lambda card: card.held, spare=2, note=held),
            Column(say("Held to the end"), w.SHARE, lambda card: card.stuck, spare=3),
            Column(say("Neutral reward"), t.TEXT, _neutral_cell),
        ]
        notes = [
            say(
                "Effect: the points that a player's chance of winning moves by when dealt this "
                "card rather than another. Neutral reward: the chips at which it would not move. "
                "None: the card hurts, or helps, at every reward from {least} to {most}. Unclear: "
                "more games are needed to tell.",
                least=self.reward_range[0],
                most=self.reward_range[1],
            ),
            *methods,
        ]
        if rare := sum(card.effect is None for card in self.cards):
            cards = counted(rare, "card", "cards")
            notes.append(say("Too few games to measure {cards}.", cards=cards))
        title = say("What being dealt a card does")
        return Table("game-cards", title, columns, self.cards, notes, DealtCard)

    def _sizes_table(self) -> Table[SizeSeat]:
        columns: list[Column[SizeSeat]] = [
            Column(say("Players"), t.WHOLE, lambda s: s.players),
            Column(say("Seat"), SEAT, lambda s: place(s.seat, s.players)),
            Column(say("Bot"), t.BOT, lambda s: s.bot),
            Column(say("Wins"), w.SHARE, lambda s: s.wins),
            Column(say("Rounds"), w.MEAN, _mean_rounds),
            Column(
                say("Unfinished"), w.SHARE, lambda s: s.unfinished if s.unfinished.value else None
            ),
            Column(say("Games"), t.WHOLE, lambda s: s.games, spare=1),
        ]
        title, rows = say("Wins at each table size that can be played"), self.table_sizes
        fields = ("players", "seat", "bot", "win", "low", "high", "rounds", "unfinished", "games")
        return Table("game-table-sizes", title, columns, rows, self.size_notes, SizeSeat, fields)

    def _lengths_table(self) -> Table[Lengths]:
        def column(field: str, figure: str, share: int, spare: int) -> Column[Lengths]:
            heading = say("{figure}, {share}%", figure=figure, share=share)
            return Column(heading, t.Kind(w.quantile), attrgetter(f"{field}_p{share}"), spare)

        rounds, minutes, chips = say("Rounds"), say("Minutes"), say("Chips")
        of_rounds = () if self.rules["win"] == "rounds" else ((10, 2), (50, 0), (90, 1))
        columns: list[Column[Lengths]] = [
            Column(say("Players"), t.WHOLE, lambda size: size.players),
            *(column("rounds", rounds, *each) for each in of_rounds),
            *(column("minutes", minutes, *each) for each in ((10, 2), (50, 0), (90, 0))),
            *(column("chips_in_play", chips, *each) for each in ((50, 1), (99, 0))),
        ]
        note = say(
            "Each figure is what that share of games stays within. Chips: the most that all "
            "players hold at once."
        )
        title, notes = say("Length and chips in play"), [f"{note} {say(w.INTERVALS)}"]
        return Table("game-lengths", title, columns, self.lengths, notes, Lengths)


def _mean_rounds(seat: SizeSeat) -> Estimate | None:
    if seat.unfinished.value >= MANY_UNFINISHED:
        return None
    return Estimate(seat.rounds.value, seat.rounds.low, seat.rounds.high)


def _picked_cell(card: DealtCard) -> str | None:
    if not card.offered:
        return None
    picked = card.picked or 0
    return say(
        "{picked} of {offered} ({share})",
        picked=whole(picked),
        offered=whole(card.offered),
        share=percent(picked / card.offered, 0),
    )


def _neutral_cell(card: DealtCard) -> str:
    if card.neutral_verdict == "in_range" and card.neutral:
        return w.between(card.neutral)
    return say(_NO_REWARD[card.neutral_verdict or "unclear"])
