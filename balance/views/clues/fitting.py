"""The tables of a fit: cards for people, clues for spreadsheets, and both for programs."""

from collections.abc import Sequence
from dataclasses import asdict

from balance.games.guessing.analysis import card_names
from balance.games.guessing.fit.records import Fit, FittedCard, FittedClue
from balance.games.guessing.scoring.uncertainty import ROUNDS
from balance.games.guessing.scoring.verdicts import NextTest
from balance.statistics import Estimate
from balance.text.language import say
from balance.text.numbers import rough_percent, whole
from balance.views import table as t
from balance.views.clues.scores import MORE_ROUNDS
from balance.views.table import Column, Table, tabulate

MOST_SHOWN = 24


def by_need(fit: Fit, tests: Sequence[NextTest]) -> list[FittedCard]:
    """The cards to test next, and after them the settled ones that are least known."""
    places = {each.card.id: at for at, each in enumerate(tests)}
    cards = sorted(fit.cards, key=lambda each: (places.get(each.card.id, len(tests)), -each.doubt))
    return cards[:MOST_SHOWN]


def card_table(fit: Fit, tests: Sequence[NextTest]) -> Table:
    more = {each.card.id: each.rounds for each in tests}
    names = card_names([each.card for each in fit.cards])

    def strongest(card: FittedCard) -> str | None:
        read = (each for each in card.clues if each.rounds)
        clue = max(read, key=lambda each: each.strength.value, default=None)
        return f"{clue.number}: {with_interval(clue.strength)}" if clue else None

    columns: list[Column[FittedCard]] = [
        Column(None, say("Card"), t.TEXT, lambda c: names[c.card.id]),
        Column(None, say("Rounds"), t.WHOLE, lambda c: c.rounds),
        Column(None, say("Solved"), t.WHOLE, lambda c: c.solved, spare=2),
        Column(None, say("Familiarity"), t.FIGURES, lambda c: with_interval(c.familiarity)),
        Column(None, say("Strongest clue"), t.FIGURES, strongest, spare=1),
        Column(None, say("More rounds"), t.WHOLE, lambda c: more.get(c.card.id, 0)),
    ]
    notes = [say("Estimates, with 95% intervals."), say(MORE_ROUNDS, most=ROUNDS[-1])]
    if len(fit.cards) > MOST_SHOWN:
        notes.append(
            say(
                "{shown} of {count} cards; CSV and JSON give them all.",
                shown=MOST_SHOWN,
                count=whole(len(fit.cards)),
            )
        )
    title = say("Fitted cards, those that most need testing first")
    return tabulate("fitted-cards", title, columns, by_need(fit, tests), notes)


def clue_table(fit: Fit) -> Table:
    columns: list[Column[tuple[FittedCard, FittedClue]]] = [
        Column("card", None, t.TEXT, lambda row: row[0].card.id),
        Column("number", None, t.WHOLE, lambda row: row[1].number),
        Column("strength", None, t.CHANCE, lambda row: row[1].strength.value),
        Column("strength_low", None, t.CHANCE, lambda row: row[1].strength.low),
        Column("strength_high", None, t.CHANCE, lambda row: row[1].strength.high),
        Column("strength_rounds", None, t.WHOLE, lambda row: row[1].rounds),
        Column("familiarity", None, t.CHANCE, lambda row: row[0].familiarity.value),
        Column("familiarity_low", None, t.CHANCE, lambda row: row[0].familiarity.low),
        Column("familiarity_high", None, t.CHANCE, lambda row: row[0].familiarity.high),
        Column("rounds", None, t.WHOLE, lambda row: row[0].rounds),
        Column("doubt", None, t.DECIMAL, lambda row: row[0].doubt),
    ]
    rows = [(card, clue) for card in fit.cards for clue in card.clues]
    return tabulate("fitted-clues", say("Fitted clues"), columns, rows)


def card_records(fit: Fit) -> list[dict[str, object]]:
    return [
        {
            "id": each.card.id,
            "rounds": each.rounds,
            "solved": each.solved,
            "doubt": each.doubt,
            "familiarity": asdict(each.familiarity),
            "clues": [
                {
                    "number": clue.number,
                    "strength": asdict(clue.strength),
                    "rounds": clue.rounds,
                }
                for clue in each.clues
            ],
        }
        for each in fit.cards
    ]


def with_interval(chance: Estimate) -> str:
    value, low, high = map(rough_percent, (chance.value, chance.low, chance.high))
    low = low.removesuffix("%")
    if high.startswith(("<", ">")):
        return say("{value} ({low} to {high})", value=value, low=low, high=high)
    return f"{value} ({low}-{high})"
