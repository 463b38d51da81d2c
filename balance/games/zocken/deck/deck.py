"""A deck of dice tasks, and the ways to pick and solve its cards."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import escape

from balance.defaults import Progress
from balance.errors import BalanceError, TaskError, did_you_mean
from balance.games.zocken.card import USUAL, Basis, SolvedCard, TaskCard, no_odds_at, solve_card
from balance.odds.task import Task, seats_for
from balance.sheets.deck import Deck
from balance.sheets.sheet import error_at
from balance.text.language import say
from balance.text.phrase import Text, phrase


@dataclass(frozen=True, kw_only=True, repr=False)
class TaskDeck(Deck):
    """Dice tasks, one row a card."""

    cards: tuple[TaskCard, ...]

    @property
    def assumes_no_keeping(self) -> bool:
        """Whether a card has several rolls, and its table no column that says what is kept."""
        return any(
            card.task and card.task.rolls != 1 and not part.states(card.id, "keep")
            for part in self.files
            for card in part.cards
        )

    @property
    def chose_ids(self) -> bool:
        """False where the ids are only the cards' names or rows."""
        return "id" in self.columns

    def caveats(self) -> tuple[Text, ...]:
        """Says of each file without a column for keeping that no dice are kept."""
        return tuple(
            phrase(
                "{deck} has no keep column, so these figures assume that no dice are kept between "
                "rolls. To change that, add a column keep with yes, no or lock for each card.",
                deck=part.name,
            )
            for part in self.files
            if part.assumes_no_keeping
        )

    def _repr_html_(self) -> str:
        rows = [
            (card.id, card.name, card.players, card.chips_cell)
            + (
                (t.dice, t.rolls or "unlimited", t.keep_text, t.goal.text)
                if (t := card.task)
                else ()
            )
            for card in self.cards
        ]
        table = self._html(
            ("id", "name", "players", "chips", "dice", "rolls", "keep", "goal"), rows
        )
        return table + "".join(f"<p>{escape(str(text))}</p>" for text in self.caveats())

    def require_odds(self, players: int) -> None:
        """Refuses a deck in which a card with a copy has no odds at a table of this size."""
        lacking = [card for card in self.cards if card.copies and not card.has_odds_at(players)]
        if lacking:
            raise self.error((card.id, no_odds_at(card, players), None) for card in lacking)

    def solve(
        self, players: int, progress: Progress | None = None, basis: Basis = USUAL
    ) -> tuple[SolvedCard, ...]:
        """The odds at a table of `players`, or an error that lists each failing cell.

        A card whose odds are given only for other table sizes is left out.
        """
        solved, faults = [], []
        for done, card in enumerate(self.cards, 1):
            try:
                if card.has_odds_at(players):
                    solved.append(solve_card(card, players, basis))
            except TaskError as error:
                faults.append((card.id, str(error), error.field))
            if progress:
                progress(done, len(self.cards))
        if faults:
            raise self.error(faults)
        return tuple(solved)


def without(deck: TaskDeck, faults: Mapping[str, TaskError]) -> TaskDeck:
    """The deck less the cards with these ids, whose faults it keeps."""
    own = [id for id in faults if id in deck.rows]
    found = (error_at(str(faults[id]), deck.rows[id], faults[id].field) for id in own)
    return replace(
        deck,
        cards=tuple(card for card in deck.cards if card.id not in faults),
        rows={id: row for id, row in deck.rows.items() if id not in faults},
        faults=(*deck.faults, *found),
        lost=deck.lost.union(own),
        parts=tuple(without(part, faults) for part in deck.parts),
    )


def pick_task(deck: TaskDeck, card: str, players: int) -> tuple[Task, int]:
    """The task of the card with this id or name, and how many seats roll for it."""
    found = [each for each in deck.cards if each.id == card] or [
        each for each in deck.cards if card.lower() in (each.id.lower(), each.name.lower())
    ]
    if len(found) != 1:
        ids = [each.id for each in found or deck.cards]
        near = "" if found else did_you_mean(card, ids)
        where = deck.name if deck.parts else deck.path
        fix = near or say("use an id such as {ids}", ids=", ".join(ids[:3]))
        count = len(found)
        raise BalanceError(
            say(
                '{where}: {count} cards are called "{card}"; {fix}',
                where=where,
                count=count,
                card=card,
                fix=fix,
            )
            if found
            else say(
                '{where}: no cards are called "{card}"; {fix}', where=where, card=card, fix=fix
            )
        )
    if found[0].task is None:
        path = deck.home(found[0].id).path
        raise BalanceError(
            say('{path}: "{card}" has given odds and no goal; give it a goal', path=path, card=card)
        )
    return found[0].task, seats_for(found[0].players, players)
