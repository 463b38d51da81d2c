"""One race move by move, in words that can be checked against the rulebook."""

from itertools import groupby

from balance.guessing.card import Slot
from balance.guessing.race.assumptions import all_assumptions
from balance.guessing.race.event import Event
from balance.reporting import table as t
from balance.reporting.games.trace import paragraphs
from balance.reporting.numbers import counted
from balance.reporting.page import Block, Points, Prose
from balance.reporting.race.study import RaceStudy
from balance.reporting.run import Answer, about, deck_warnings, finding_records, starter_notice
from balance.reporting.table import Column, tabulate

_OPENERS = ("clue", "question", "action", "unsolved", "win", "unfinished")
_SENTENCES = {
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


def race_trace(study: RaceStudy) -> Answer:
    events, deck, run = study.trace(), study.deck, study.run
    columns: list[Column[Event]] = [
        Column("round", None, t.WHOLE, lambda e: e.round),
        Column("seat", None, t.WHOLE, lambda e: None if e.kind == "unfinished" else e.seat),
        Column("kind", None, t.TEXT, lambda e: e.kind),
        Column("card", None, t.TEXT, lambda e: deck.cards[e.card].id),
        Column("position", None, t.WHOLE, lambda e: e.position),
        Column("number", None, t.WHOLE, lambda e: (slot := _slot(study, e)) and slot.number),
        Column("other", None, t.WHOLE, lambda e: e.other),
        Column("amount", None, t.WHOLE, lambda e: e.amount),
        Column("text", None, t.TEXT, lambda e: _sentence(study, e)),
        Column("fields", None, t.series(t.WHOLE, 0), lambda e: e.fields),
        Column("chips", None, t.series(t.WHOLE, 0), lambda e: e.chips),
    ]
    table = tabulate("race-trace", "One race", columns, events)
    assumed = all_assumptions(study.race)
    blocks: list[Block] = [Prose(f"One race of {study.table}, seed {run.seed}.")]
    for number, group in groupby(events, lambda event: event.round):
        steps = list(group)
        told = paragraphs(((step.kind, _sentence(study, step)) for step in steps), _OPENERS)
        blocks.append(Points(f"Round {number}", (*told, _standing(study, steps[-1]))))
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


def _slot(study: RaceStudy, event: Event) -> Slot | None:
    return None if event.slot is None else study.deck.cards[event.card].printed[event.slot]


def _standing(study: RaceStudy, event: Event) -> str:
    fields, chips = (", ".join(map(str, by)) for by in (event.fields, event.chips))
    return f"Fields by seat: {fields}." + (f" Chips: {chips}." if study.race.has_chips else "")


def _sentence(study: RaceStudy, event: Event) -> str:
    slot, field = _slot(study, event), event.fields[event.seat]
    return _SENTENCES[event.kind].format(
        seat=f"Seat {event.seat}",
        other=f"seat {event.other}",
        card=study.names[study.deck.cards[event.card].id],
        number=slot and slot.number,
        text=slot and slot.text,
        slots=counted(event.position, "slot"),
        amount=event.amount,
        field="the finish" if field == study.race.rules.track else f"field {field}",
    )
