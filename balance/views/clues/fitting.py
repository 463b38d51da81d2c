"""The tables of a fit: cards for people, clues for spreadsheets, and both for programs."""

from dataclasses import asdict

from balance.games.guessing.fitting.results import Fit, Fitted, FittedCard, FittedClue
from balance.views import table as t
from balance.views.table import Column, Table, tabulate

MOST_SHOWN = 24


def least_known(fit: Fit) -> list[FittedCard]:
    return sorted(fit.cards, key=lambda each: -each.doubt)[:MOST_SHOWN]


def card_table(fit: Fit) -> Table:
    def strongest(card: FittedCard) -> str | None:
        clue = max(card.clues, key=lambda each: each.strength.value, default=None)
        return f"{clue.number}: {_estimate(clue.strength)}" if clue else None

    columns: list[Column[FittedCard]] = [
        Column(None, "Card", t.TEXT, lambda c: c.card.id),
        Column(None, "Rounds", t.WHOLE, lambda c: c.rounds),
        Column(None, "Solved", t.WHOLE, lambda c: c.solved, spare=2),
        Column(None, "Familiarity", t.FIGURES, lambda c: _estimate(c.familiarity)),
        Column(None, "Strongest clue", t.FIGURES, strongest, spare=1),
        Column(None, "Doubt", t.DECIMAL, lambda c: c.doubt),
    ]
    notes = [
        "Estimates, with 95% intervals. Doubt: by about how many slots the mean length of the "
        "card's rounds could be out."
    ]
    if len(fit.cards) > MOST_SHOWN:
        notes.append(f"{MOST_SHOWN} of {len(fit.cards):,} cards; CSV and JSON give them all.")
    title = "Fitted cards, those that most need testing first"
    return tabulate("fitted-cards", title, columns, least_known(fit), notes)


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
    return tabulate("fitted-clues", "Fitted clues", columns, rows)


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


def _estimate(chance: Fitted) -> str:
    low, high = _rough(chance.low).removesuffix("%"), _rough(chance.high)
    return f"{_rough(chance.value)} ({low}{' to ' if high.startswith(('<', '>')) else '-'}{high})"


def _rough(chance: float) -> str:
    """A fit cannot tell 99.99% from 99.9999%."""
    if 0.001 <= chance <= 0.999 or chance in (0, 1):
        return f"{chance:.1%}"
    return "<0.1%" if chance < 0.5 else ">99.9%"
