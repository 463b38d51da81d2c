"""One game move by move, in words that can be checked against the rulebook."""

from collections.abc import Container, Iterable
from itertools import groupby

from balance.analysis.games import GameAnalysis, RaceAnalysis
from balance.analysis.run import name_bots
from balance.games.guessing.assumptions import all_assumptions
from balance.games.guessing.card import Slot
from balance.games.guessing.race.setup import RaceEvent
from balance.games.zocken.play.state import Event
from balance.text.numbers import counted, listed, percent
from balance.views import table as t
from balance.views.answer import Answer, about, deck_warnings, finding_records, starter_notice
from balance.views.games.zocken import game_assumptions
from balance.views.page import Block, Points, Prose
from balance.views.table import Column, tabulate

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


def trace_answer(study: GameAnalysis) -> Answer:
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


def _sentence(study: GameAnalysis, event: Event) -> str:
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
        cards=counted(len(hand), "card", "cards"),
        purse=counted(event.chips[event.seat], "chip", "chips"),
        chips=counted(event.amount, "chip", "chips"),
        short=f" of the {due} due, as the bank is short" if event.amount < due else "",
        turn="a bought turn" if event.amount else "a turn",
        helped=" counting the extra roll" if helped else "",
        odds=percent(event.chance or 0),
    )


_RACE_OPENERS = ("clue", "question", "action", "unsolved", "win", "unfinished")
_RACE_SENTENCES = {
    "read": "{seat} reads {card}.",
    "sits_out": "{seat} misses this round.",
    "clue": '{seat} picks {number}: "{text}"',
    "question": '{seat} picks {number}, a "?" slot.',
    "action": "{seat} picks {number}, an action slot, and may not guess.",
    "blank": "{seat} rolls a blank.",
    "ask": "{seat} rolls a question mark and asks a question.",
    "wrong": "{seat} guesses wrong.",
    "right": "{seat} guesses right, after {slots}.",
    "steal": "{seat} spends the chip and guesses right before {other}, who misses the next round.",
    "wrong_steal": "{seat} spends the chip to guess before {other}, and is wrong.",
    "unsolved": "Nobody has solved the card.",
    "move": "{seat} moves {amount}, to {field}.",
    "chip": "{seat} gets the chip back from a sun field.",
    "win": "{seat} wins the race.",
    "unfinished": "The round limit is reached. The race is unfinished, and nobody wins.",
}


def race_trace(study: RaceAnalysis) -> Answer:
    events, deck, run = study.trace(), study.deck, study.run
    columns: list[Column[RaceEvent]] = [
        Column("round", None, t.WHOLE, lambda e: e.round),
        Column("seat", None, t.WHOLE, lambda e: None if e.kind == "unfinished" else e.seat),
        Column("kind", None, t.TEXT, lambda e: e.kind),
        Column("card", None, t.TEXT, lambda e: deck.cards[e.card].id),
        Column("position", None, t.WHOLE, lambda e: e.position),
        Column("number", None, t.WHOLE, lambda e: (slot := _slot(study, e)) and slot.number),
        Column("other", None, t.WHOLE, lambda e: e.other),
        Column("amount", None, t.WHOLE, lambda e: e.amount),
        Column("text", None, t.TEXT, lambda e: _race_sentence(study, e)),
        Column("fields", None, t.series(t.WHOLE, 0), lambda e: e.fields),
        Column("chips", None, t.series(t.WHOLE, 0), lambda e: e.chips),
    ]
    table = tabulate("race-trace", "One race", columns, events)
    assumed = all_assumptions(study.race)
    blocks: list[Block] = [Prose(f"One race of {study.table}, seed {run.seed}.")]
    for number, group in groupby(events, lambda event: event.round):
        steps = list(group)
        told = paragraphs(
            ((step.kind, _race_sentence(study, step)) for step in steps), _RACE_OPENERS
        )
        blocks.append(Points(f"Round {number}", (*told, _race_standing(study, steps[-1]))))
    blocks.append(Points("Where the rulebook is silent, we assume", assumed))
    warnings = tuple(deck_warnings(deck))
    document = about(deck, run) | {
        "seed": run.seed,
        "bots": study.race.policies,
        "events": table.records(),
        "assumptions": assumed,
        "warnings": finding_records(warnings),
    }
    return Answer(starter_notice(deck), table, document, tuple(blocks), warnings)


def _slot(study: RaceAnalysis, event: RaceEvent) -> Slot | None:
    return None if event.slot is None else study.deck.cards[event.card].printed[event.slot]


def _race_standing(study: RaceAnalysis, event: RaceEvent) -> str:
    fields, chips = (", ".join(map(str, by)) for by in (event.fields, event.chips))
    return f"Fields by seat: {fields}." + (f" Chips: {chips}." if study.race.has_chips else "")


def _race_sentence(study: RaceAnalysis, event: RaceEvent) -> str:
    slot, field = _slot(study, event), event.fields[event.seat]
    return _RACE_SENTENCES[event.kind].format(
        seat=f"Seat {event.seat}",
        other=f"seat {event.other}",
        card=study.names[study.deck.cards[event.card].id],
        number=slot and slot.number,
        text=slot and slot.text,
        slots=counted(event.position, "slot", "slots"),
        amount=event.amount,
        field="the finish" if field == study.race.rules.track else f"field {field}",
    )
