"""The players' odds as typed rows, and the tables in which players read them."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.defaults import TABLE_SIZES
from balance.games.zocken.card import TaskCard
from balance.games.zocken.wording import CHIPS, FILL_ODDS, method_notes
from balance.results import table as t
from balance.results.data import ForPeople, Span
from balance.results.table import Column, Table
from balance.text.language import N_, say
from balance.text.numbers import Marked, counted, listed, percent

WHO = {1: N_("One player"), 2: N_("Two players"), "all": N_("Everyone")}
STAR = "★"
OF_TRIES = t.Kind(lambda p: say("{chance} of tries", chance=percent(p, 0)))
OF_THE_TIME = t.Kind(lambda p: say("{chance} of the time", chance=percent(p, 0)))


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
    pays_best: bool
    tip: str
    deck: str
    card: ForPeople[TaskCard]
    lacks_extra_roll: ForPeople[bool]
    # The chances again, each with its method, so that no estimate is shown as exact.
    odds: ForPeople[Marked]
    odds_chip_spent: ForPeople[Marked | None]  # None too if the roll is never bought
    odds_bought_wins: ForPeople[Marked | None]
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
    extra_roll_cost: int
    cards: tuple[PlayersRow, ...]
    table_sizes: tuple[PlayersSizesRow, ...]
    assumptions: tuple[str, ...]

    @property
    def price(self) -> str:
        """What the extra roll costs, as in "1 chip"."""
        return counted(self.extra_roll_cost, "chip", "chips")

    def tables(self) -> tuple[Table[PlayersRow], Table[PlayersSizesRow]]:
        """Every card at this table size, and the all-player cards at each."""
        return self._cards_table(), self._sizes_table()

    def _cards_table(self) -> Table[PlayersRow]:
        bought = say("Bought for {price}, it wins", price=self.price)
        columns: list[Column[PlayersRow]] = [
            Column(say("Card"), t.TEXT, lambda row: row.name),
            Column(say("What to do"), t.TEXT, lambda row: row.text),
            Column(say("How to roll"), t.TEXT, lambda row: row.rolling),
            Column(say("Who rolls"), t.TEXT, lambda row: say(WHO[row.card.players])),
            Column(say("Chips"), CHIPS, lambda row: row.chips),
            Column(say("Mean score"), t.DECIMAL, lambda row: row.mean),
            Column(say("Odds"), t.CHANCE, lambda row: row.odds),
            Column(say("You buy the extra roll in"), OF_TRIES, lambda row: row.odds_chip_spent),
            Column(bought, OF_THE_TIME, lambda row: row.odds_bought_wins),
            Column(say("Extra roll"), t.TEXT, _advice),
            Column(say("Tip"), t.TEXT, lambda row: row.tip),
        ]
        title = say("Your chances with {players} at the table", players=self.players)
        return Table("players", title, columns, self.cards, list(self._notes()), PlayersRow)

    def _notes(self) -> Iterator[str]:
        yield say("The odds are your chance to win a card on your own turn, if you play it well.")
        buying = [row.card for row in self.cards if row.p_chip_spent]
        if buying:
            yield say(
                "The extra roll costs {price}. Buy it after a miss, if it can still win: its "
                "figure is how often it then does.",
                price=self.price,
            )
        if any(card.is_contest for card in buying):
            yield say(
                "On cards that the best score wins, it is bought before the others roll, so some "
                "of its wins would have been yours anyway."
            )
        if any(row.pays_best for row in self.cards):
            yield say(
                "{star} marks the best buys: the roll's chance times the card's chips beats its "
                "price by the most. A win also rids you of the card.",
                star=STAR,
            )
        if buying and any(row.p_chip_spent is None for row in self.cards):
            yield say("Where nothing is said of the extra roll, its chance is not known.")
        yield from method_notes(row.method for row in self.cards)
        if any(row.mean is not None for row in self.cards):
            yield say(
                "Where you play for a score, the odds are your chance to score at all. The mean "
                "counts a miss as 0."
            )

    def _sizes_table(self) -> Table[PlayersSizesRow]:
        def size(players: int) -> Column[PlayersSizesRow]:
            heading = say("Table of {size}", size=players)
            return Column(heading, t.CHANCE, lambda row: row.odds.get(players))

        columns: list[Column[PlayersSizesRow]] = [
            Column(say("Card"), t.TEXT, lambda row: row.name),
            Column(say("Chips"), t.WHOLE, lambda row: row.chips),
            *map(size, TABLE_SIZES),
        ]
        rows = self.table_sizes
        notes = method_notes(odds.method for row in rows for odds in row.odds.values())
        if missing := [row.name for row in rows if self.players not in row.odds]:
            lack = say(
                "No odds are given for a table of {players}: {cards}.",
                players=self.players,
                cards=listed(missing, most=None),
            )
            notes += [lack, say(FILL_ODDS, players=self.players)]
        title = say("When everyone rolls: your chance by the number of players")
        return Table("players-table-sizes", title, columns, rows, notes, PlayersSizesRow)


def _advice(row: PlayersRow) -> str:
    if row.pays_best:
        return say("{star} pays best", star=STAR)
    if row.lacks_extra_roll:
        return say("no extra roll")
    return say("never helps") if row.p_chip_spent == 0 else ""
