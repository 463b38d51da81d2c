"""One game of Zocken move by move, in words that can be checked against the rulebook."""

from collections.abc import Container, Iterable
from itertools import groupby

from balance.reporting import table as t
from balance.reporting.games.assumptions import game_assumptions
from balance.reporting.games.study import GameStudy
from balance.reporting.numbers import counted, listed, percent
from balance.reporting.page import Block, Points, Prose
from balance.reporting.run import Answer, finding_records
from balance.reporting.seating import name_bots
from balance.reporting.table import Column, tabulate
from balance.zocken.game.event import Event

_OPENERS = ("deal", "turn", "win", "unfinished")
_SENTENCES = {
    "deal": "{seat} is dealt {hand}, and has {chips}.",
    "turn": "{seat} starts {turn} with {cards} and {purse}.",
    "attempt": "{seat} rolls for {card}{against}, with odds of {odds}{helped}.",
    "extra_roll": "{seat} pays {chips} for an extra roll.",
    "discard": "{seat} pays {chips} to discard {card}.",
    "swap": "{seat} pays {chips} to swap, and gives {card} to {other}.",
    "force_draw": "{seat} pays {chips} to make {other} draw.",
    "extra_turn": "{seat} pays {chips} for another turn.",
    "won": "{seat} wins, discards {card} and takes {chips}{short}.",
    "lost": "{seat} loses and keeps {card}; {other} takes {chips}{short}.",
    "failed": "{seat} fails and keeps {card}.",
    "draw": "{seat} draws {card}.",
    "take": "{seat} draws {card} blind from {other}.",
    "reshuffle": "The draw pile is empty, so the discards are shuffled.",
    "out": "{seat} has no cards left.",
    "win": "{seat} wins the game, with {chips}.",
    "unfinished": "The round limit is reached. The game is unfinished, and nobody wins.",
}


def trace_answer(study: GameStudy) -> Answer:
    events, tasks = study.trace(), study.tasks
    ids = [each.card.id for each in study.setup.cards]
    columns: list[Column[Event]] = [
        Column("round", None, t.WHOLE, lambda e: e.round),
        Column("seat", None, t.WHOLE, lambda e: e.seat),
        Column("kind", None, t.TEXT, lambda e: e.kind),
        Column("card", None, t.TEXT, lambda e: None if e.card is None else ids[e.card]),
        Column("other", None, t.WHOLE, lambda e: e.other),
        Column("amount", None, t.WHOLE, lambda e: e.amount),
        Column("p", None, t.CHANCE, lambda e: e.chance),
        Column("text", None, t.TEXT, lambda e: _sentence(study, e)),
        Column("chips", None, t.series(t.WHOLE, 0), lambda e: e.chips),
        Column("bank", None, t.WHOLE, lambda e: e.bank),
        Column(
            "hands",
            None,
            t.series(t.NAMES, 0),
            lambda e: [[ids[row] for row in hand] for hand in e.hands],
        ),
    ]
    table = tabulate("game-trace", "One game", columns, events)
    assumed = game_assumptions(study)
    blocks: list[Block] = [Prose(f"One game with {name_bots(study.bots)}, seed {study.run.seed}.")]
    for number, group in groupby(events, lambda event: event.round):
        steps = list(group)
        told = (
            *paragraphs(((e.kind, _sentence(study, e)) for e in steps), _OPENERS),
            _standing(steps[-1]),
        )
        blocks.append(Points(f"Round {number}" if number else "The deal", told))
    blocks.append(Points("Where the rulebook is silent, we assume", assumed))
    warnings = tuple(tasks.warnings())
    document = tasks.about() | {
        "seed": study.run.seed,
        "bots": study.bots,
        "events": table.records(),
        "assumptions": assumed,
        "warnings": finding_records(warnings),
    }
    flat = table.only(lambda column: column.key != "hands")
    return Answer(tasks.notices(), flat, document, tuple(blocks), warnings)


def paragraphs(sentences: Iterable[tuple[str, str]], openers: Container[str]) -> list[str]:
    """A paragraph for each turn, from each event's kind and sentence."""
    turns: list[str] = []
    for kind, sentence in sentences:
        if not turns or kind in openers:
            turns.append(sentence)
        else:
            turns[-1] += f" {sentence}"
    return turns


def _standing(event: Event) -> str:
    cards, chips = (", ".join(map(str, by)) for by in (map(len, event.hands), event.chips))
    return f"Cards by seat: {cards}. Chips: {chips}. Bank: {event.bank}."


def _sentence(study: GameStudy, event: Event) -> str:
    cards, names = study.setup.cards, study.tasks.names
    card = None if event.card is None else cards[event.card].card
    hand = [names[cards[row].card.id] for row in event.hands[event.seat]]
    due = (card and card.chips) or 0
    plain = None if event.card is None else cards[event.card].odds.p
    helped = plain is not None and (event.chance or 0) > plain + 1e-9
    return _SENTENCES[event.kind].format(
        seat=f"Seat {event.seat}",
        other=f"seat {event.other}",
        against="" if event.other is None else f" against seat {event.other}",
        card=card and names[card.id],
        hand=listed(hand, most=len(hand) + 1),
        cards=counted(len(hand), "card"),
        purse=counted(event.chips[event.seat], "chip"),
        chips=counted(event.amount, "chip"),
        short=f" of the {due} due, as the bank is short" if event.amount < due else "",
        turn="a bought turn" if event.amount else "a turn",
        helped=" counting the extra roll" if helped else "",
        odds=percent(event.chance or 0),
    )
