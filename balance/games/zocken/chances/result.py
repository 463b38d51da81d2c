"""The result of `odds`, and the tables in which people read it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.explain.captions import player_name
from balance.games.zocken.chances.columns import (
    chief_columns,
    luck_column,
    meaning_lines,
    odds_columns,
    score_chart,
    score_columns,
    skill_note,
)
from balance.games.zocken.chances.figures import CardOdds, Meaning
from balance.games.zocken.wording import (
    CHIPS,
    SHARED_SKILL,
    WHO,
    at_table,
    luck_share,
    manner,
    method_notes,
)
from balance.odds.induction import Play
from balance.results import table as t
from balance.results.data import ForPeople
from balance.results.page import Block, Points, Prose
from balance.results.table import Column, Table
from balance.sheets.result import DeckResult
from balance.text.language import say
from balance.text.numbers import counted, listed

_SCORE_FIELDS = "mean exact_mean spread mc_mean mean_extra_roll mean_best mean_casual scores"


@dataclass(frozen=True, kw_only=True)
class DeckCardOdds(CardOdds):
    """A row of `odds`. The text and its meaning are filled in only by `--explain`."""

    text: str | None = None
    read_back: str | None = None
    winning: tuple[str, ...] = ()
    losing: tuple[str, ...] = ()
    deck: str
    goal: ForPeople[str] = ""
    setup: ForPeople[str] = ""  # its dice, rolls and keeping, in words

    @property
    def meaning(self) -> Meaning | None:
        """What its goal says, if it has one and that was asked for."""
        return Meaning(self.read_back, self.winning, self.losing) if self.read_back else None


@dataclass(frozen=True, kw_only=True)
class OddsResult(DeckResult):
    """Every card's odds at one table size."""

    play: Play
    seed: int
    trials: int
    cards: tuple[DeckCardOdds, ...]
    notes: tuple[str, ...]

    def blocks(self) -> Iterator[Block]:
        yield from (self.table(), self.seats_table(), self.skill_table(), self.scores_table())
        yield from (score_chart(card) for card in self.cards if card.scores is not None)
        yield from (_explained(card) for card in self.cards if card.text is not None)

    def brief(self) -> Iterator[Block]:
        notes = method_notes(card.method for card in self.cards)
        yield self._table(chief_columns(self.cards), notes)
        yield from (_explained(card) for card in self.cards if card.text is not None)
        yield Prose(say("Add --all for fractions, the Monte Carlo check and each seat's chance."))

    def table(self) -> Table[DeckCardOdds]:
        return self._table(odds_columns(), self.notes, luck_spare=5)

    def _table(
        self, figures: list[Column[Any]], notes: Sequence[str], luck_spare: int = 0
    ) -> Table[DeckCardOdds]:
        several = len({card.deck for card in self.cards}) > 1
        columns: list[Column[DeckCardOdds]] = [
            _name_column(),
            Column(say("Players"), WHO, lambda card: card.players, spare=4),
            Column(say("Chips"), CHIPS, lambda card: card.chips),
            Column(say("Penalty"), t.WHOLE, lambda card: card.penalty or None),
            *figures,
            replace(luck_column(), spare=luck_spare),
            Column(say("File"), t.TEXT, lambda card: card.deck if several else None, spare=2),
        ]
        title = say("Odds {setting}", setting=at_table(self.players, self.play))
        luck = luck_share((card.has_choice, card.copies) for card in self.cards)
        notes = [luck, *notes] if luck else notes
        return Table("odds", title, columns, self.cards, notes, DeckCardOdds)

    def seats_table(self) -> Table[DeckCardOdds]:
        """Who wins a card that several players roll for."""

        def seat(at: int) -> Column[DeckCardOdds]:
            return Column(
                player_name(at, self.players, duel=self.players == 2),
                t.CHANCE,
                lambda card: card.odds_by_seat[at] if at < len(card.odds_by_seat) else None,
            )

        note = say(
            "The first player is the one whose turn it is, and in a duel the opponent is next. "
            "What is left of 100% is won by nobody."
        )
        return Table(
            "seats",
            say("Each seat's chance{manner}", manner=manner(self.play)),
            [_name_column(), *map(seat, range(self.players))],
            [  # with a column for every seat, even if only duels are shared
                replace(card, seats=(*card.seats, *[None] * (self.players - len(card.seats))))
                for card in self.cards
                if card.seats and len(card.seats) > 1
            ],
            [note],
            DeckCardOdds,
            ("id", "name", "method", "seats", "deck"),
        )

    def skill_table(self) -> Table[DeckCardOdds]:
        """The cards on which planning ahead changes the odds, most of all first."""
        columns: list[Column[DeckCardOdds]] = [
            _name_column(),
            Column(say("Best play"), t.CHANCE, lambda card: card.odds_best),
            Column(say("Casual"), t.CHANCE, lambda card: card.odds_casual),
            Column(say("Skill"), t.POINTS, lambda card: card.skill),
        ]
        rolled = [card for card in self.cards if card.goal]
        shown = sorted((c for c in rolled if c.skill != 0), key=lambda card: -(card.skill or 0))
        notes = [skill_note()]
        if any(len(card.odds_by_seat) > 1 for card in shown):
            notes.append(say(SHARED_SKILL))
        if unsolved := [card.label for card in shown if card.skill is None]:
            notes.append(
                say("Only one way of playing could be solved for {cards}.", cards=listed(unsolved))
            )
        if same := len(rolled) - len(shown):
            others = counted(same, "other card", "other cards")
            notes.append(say("Casual play has the same odds on {cards}.", cards=others))
        fields = ("id", "name", "p_best", "p_casual", "skill", "deck")
        title = say("Where skill counts")
        return Table("skill", title, columns, shown, notes, DeckCardOdds, fields)

    def scores_table(self) -> Table[DeckCardOdds]:
        """The means and spreads of the score cards."""
        return Table(
            "scores",
            say("Score cards{manner}", manner=manner(self.play)),
            [_name_column(), *score_columns(self.play)],
            [card for card in self.cards if card.scores is not None],
            row_type=DeckCardOdds,
            fields=("id", "name", *_SCORE_FIELDS.split(), "deck"),
        )


def _name_column() -> Column[DeckCardOdds]:
    return Column(say("Card"), t.TEXT, lambda card: card.label)


def _explained(card: DeckCardOdds) -> Points:
    lines = [say("Text: {text}", text=card.text)] if card.text else []
    if meaning := card.meaning:
        lines.append(say("Goal: {goal}  ({setup})", goal=card.goal, setup=card.setup))
        lines += meaning_lines(meaning)
    else:
        lines.append(say("It has no goal: its odds are given."))
    return Points(card.label, tuple(lines))
