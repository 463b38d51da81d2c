"""The players' odds as typed rows, and the tables in which players read them."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.defaults import TABLE_SIZES
from balance.games.zocken.card import TaskCard
from balance.games.zocken.players.buying import Advice
from balance.games.zocken.wording import CHIPS
from balance.results import table as t
from balance.results.data import ForPeople, Span
from balance.results.table import Column, Table
from balance.text.language import N_, say
from balance.text.numbers import Marked, counted, listed, percent

WHO = {1: N_("One player"), 2: N_("Two players"), "all": N_("Everyone")}
ADVICE = {"yes": N_("yes"), "no": N_("no"), "unknown": N_("not known")}
ROUGH = 0.1  # an interval wider than this is shown whole, since "about" would claim too much


class _PlainChance(t.Kind):
    """A chance for players, to whom the name of a method means nothing."""

    def text(self, value: object) -> str:
        """Odds that were given or sampled read "about 35%"."""
        if not isinstance(value, Marked):
            return super().text(value)
        # Numeric odds are right to nine places, but cannot prove "never" or "always".
        if value.method == "exact" or (value.method == "numeric" and 0 < value.value < 1):
            return self.write(value.value)
        low, high = value.interval or (0, 0)
        ends = (low, high) if high - low > ROUGH else (value.value,)
        return say("about {figure}", figure="-".join(percent(end, 0) for end in ends))


PLAIN_CHANCE = _PlainChance(percent)


@dataclass(frozen=True, kw_only=True)
class PlayersRow:
    """A card that has a copy, and odds at this table size."""

    id: str
    name: str
    text: str
    rolling: str  # its dice, rolls and keeping, in words
    players: str
    chips: int | str | None
    mean: float | None
    p: float
    method: str
    interval: Span | None
    one_in: float | None
    p_extra_roll: float | None
    extra_roll_gain: float | None
    p_chip_spent: float | None
    p_bought_wins: float | None
    pays_best: bool  # whether `buy_extra_roll` is "yes"
    tip: str
    deck: str
    wins_per_chip: float | None
    buy_extra_roll: Advice
    penalty: int
    card: ForPeople[TaskCard]
    mean_extra_roll: ForPeople[float | None]
    # The chances again, each with its method, so that no estimate is shown as exact.
    odds: ForPeople[Marked]
    odds_extra_roll: ForPeople[Marked | None]  # only where it is above `odds`
    odds_by_size: ForPeople[dict[int, Marked]]  # of an all-player card


@dataclass(frozen=True, kw_only=True)
class PlayersSizesRow:
    """An all-player card at each table size. A figure is None where it is not known."""

    id: str
    name: str
    chips: int | None
    p_2: float | None = None
    method_2: str | None = None
    interval_2: Span | None = None
    p_3: float | None = None
    method_3: str | None = None
    interval_3: Span | None = None
    p_4: float | None = None
    method_4: str | None = None
    interval_4: Span | None = None
    p_5: float | None = None
    method_5: str | None = None
    interval_5: Span | None = None
    p_6: float | None = None
    method_6: str | None = None
    interval_6: Span | None = None
    deck: str
    odds: ForPeople[dict[int, Marked]]  # by table size


@dataclass(frozen=True, kw_only=True)
class PlayersOdds:
    """All that the players' page and sheet say of one deck."""

    players: int
    extra_roll_cost: int | None  # None in a game without the extra roll
    take_back: bool
    no_keeping: bool  # assumed, for want of a keep column
    cards: tuple[PlayersRow, ...]
    table_sizes: tuple[PlayersSizesRow, ...]
    assumptions: tuple[str, ...]  # for the files' metadata

    def tables(self) -> tuple[Table[PlayersRow], Table[PlayersSizesRow]]:
        """Every card at this table size, and the all-player cards at each."""
        return self._cards_table(), self._sizes_table()

    def _cards_table(self) -> Table[PlayersRow]:
        def buy(row: PlayersRow) -> str | None:
            return None if self.extra_roll_cost is None else say(ADVICE[row.buy_extra_roll])

        columns: list[Column[PlayersRow]] = [
            Column(say("Card"), t.TEXT, lambda row: row.name),
            Column(say("What to do"), t.TEXT, lambda row: row.text),
            Column(say("How to roll"), t.TEXT, lambda row: row.rolling),
            Column(say("Who rolls"), t.TEXT, lambda row: say(WHO[row.card.players])),
            Column(say("Chips"), CHIPS, lambda row: row.chips),
            Column(say("Penalty"), t.WHOLE, lambda row: row.penalty or None),
            Column(say("Odds"), PLAIN_CHANCE, lambda row: row.odds),
            Column(say("With extra roll"), PLAIN_CHANCE, lambda row: row.odds_extra_roll),
            Column(say("Buy it?"), t.TEXT, buy),
            Column(say("Mean score"), t.TEXT, mean_score),
            Column(say("Tip"), t.TEXT, lambda row: row.tip),
        ]
        title = say("Your chances with {players} at the table", players=self.players)
        return Table("players", title, columns, self.cards, list(self._notes()), PlayersRow)

    def _notes(self) -> Iterator[str]:
        yield say("The odds are your chance to win a card on your own turn, if you play it well.")
        if self.no_keeping:
            yield say(
                "These odds assume that no dice are kept between rolls, unless keeping is shown."
            )
        if any(row.penalty for row in self.cards):
            yield say(
                "If you do not win a card on your turn, give back its penalty in chips, as far "
                "as you have any."
            )
        if self.extra_roll_cost is not None:
            yield from self._extra_roll_notes(self.extra_roll_cost)
        if any(row.mean is not None for row in self.cards):
            yield say(
                "Where you play for a score, the odds are your chance to score at all. The mean "
                "counts a miss as 0."
            )

    def _extra_roll_notes(self, cost: int) -> Iterator[str]:
        price = counted(cost, "chip", "chips")
        yield say("The extra roll costs {price}, and you may buy one a turn.", price=price)
        if worth_it := [row.card for row in self.cards if row.buy_extra_roll == "yes"]:
            yield say(
                "“Yes” means that it is worth its price: buy it if you miss and can still win."
            )
        if worth_it and self.take_back:
            yield say("You may also use the extra roll to repeat a throw that would lose the card.")
        if any(r.odds_extra_roll is None and r.buy_extra_roll == "no" for r in self.cards):
            yield say(
                "Where “With extra roll” is blank, it would not raise your chance. In a race, "
                "for example, you roll until someone wins."
            )
        if any(card.is_contest for card in worth_it):
            yield say(
                "Where the best score wins, buy it after a poor throw, before the others roll."
            )

    def _sizes_table(self) -> Table[PlayersSizesRow]:
        def size(players: int) -> Column[PlayersSizesRow]:
            heading = say("Table of {size}", size=players)
            return Column(heading, PLAIN_CHANCE, lambda row: row.odds.get(players))

        columns: list[Column[PlayersSizesRow]] = [
            Column(say("Card"), t.TEXT, lambda row: row.name),
            Column(say("Chips"), t.WHOLE, lambda row: row.chips),
            *map(size, TABLE_SIZES),
        ]
        rows, notes = self.table_sizes, []
        if missing := [row.name for row in rows if self.players not in row.odds]:
            lack = say(
                "No odds are given for a table of {players}: {cards}.",
                players=self.players,
                cards=listed(missing, most=None),
            )
            notes.append(lack)
        title = say("When everyone rolls: your chance by the number of players")
        return Table("players-table-sizes", title, columns, rows, notes, PlayersSizesRow)


def mean_score(row: PlayersRow) -> str | None:
    """A score card's mean, and what the extra roll makes of it."""
    if row.mean is None:
        return None
    mean = t.DECIMAL.text(row.mean)
    if row.mean_extra_roll is None or row.mean_extra_roll <= row.mean:
        return mean
    more = t.DECIMAL.text(row.mean_extra_roll)
    return say("{mean} ({more} with the extra roll)", mean=mean, more=more)
