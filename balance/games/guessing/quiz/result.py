"""Picks the cards of a quiz, and says what was written."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from balance.errors import BalanceError
from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.card import ClueCard
from balance.games.guessing.quiz.page import quiz_page
from balance.results.page import Block, Prose
from balance.results.table import Table
from balance.sheets.result import DeckResult, about, deck_warnings
from balance.sheets.write.outputs import check_outputs, write_outputs
from balance.text.language import say
from balance.text.numbers import counted, listed


@dataclass(frozen=True)
class QuizCard:
    """A row of `quiz`."""

    id: str
    name: str
    rounds: int  # played so far


@dataclass(frozen=True, kw_only=True)
class Quiz(DeckResult):
    """The result of `quiz`."""

    out: Path
    cards: tuple[QuizCard, ...]  # in the order of play

    def table(self) -> Table[QuizCard]:
        """The cards of the quiz."""
        return Table("quiz", "", (), self.cards, (), QuizCard, ("id", "name", "rounds"))

    def blocks(self) -> Iterator[Block]:
        """What was written, and what to do with it."""
        yield Prose(
            say(
                "Wrote {path} with {cards}, first those that most need testing: {names}.",
                path=self.out,
                cards=counted(len(self.cards), "card", "cards"),
                names=listed([card.name for card in self.cards]),
            )
        )
        yield Prose(
            say(
                "Send it to people who have not seen these cards. Each sends you back a file of "
                "rounds. Put those in one folder, and add --log FOLDER to balance clues."
            )
        )
        yield Prose(
            say("If you keep a log too, name both, as in --log clues-log.csv --log FOLDER.")
        )


def by_need(analysis: ClueAnalysis) -> list[ClueCard]:
    """The cards without a verdict, then the least played, and of those first the suspect ones.

    A card that has no clue to read, or repeats a slot number, gives no round that a log can hold.
    """
    urgent = {each.card.id: at for at, each in enumerate(analysis.test_next)}
    faulty = {each.card.id for each in analysis.faulty}
    playable = (
        card
        for card in analysis.deck.cards
        if card.count("clue")
        and all(slot.shown_text for slot in card.slots if slot.kind == "clue")
        and len({slot.number for slot in card.slots}) == len(card.slots)
    )
    return sorted(
        playable,
        key=lambda card: (urgent.get(card.id, len(urgent)), _rounds(card), card.id not in faulty),
    )


def make_quiz(analysis: ClueAnalysis, out: Path, most: int, force: bool) -> Quiz:
    """Writes a quiz of at most so many cards."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise BalanceError(say("{path}: the quiz is a web page; end the name in .html", path=out))
    if most < 1:
        raise BalanceError(say("--cards must be 1 or more"))
    check_outputs([out], force)
    deck, run, cards = analysis.deck, analysis.run, by_need(analysis)[:most]
    if not cards:
        raise BalanceError(
            say(
                "{deck}: no card can be played; each needs clues with a text, and each slot "
                "number only once",
                deck=deck.name,
            )
        )
    shuffled = analysis.rules.order == "random"
    write_outputs({out: quiz_page(cards, deck.cards, shuffled, run.settings.publish.title)}, force)
    return Quiz(
        out=out,
        cards=tuple(QuizCard(card.id, analysis.names[card.id], _rounds(card)) for card in cards),
        **about(deck, run.players, deck_warnings(deck)),
    )


def _rounds(card: ClueCard) -> int:
    return card.record.rounds if card.record else 0
