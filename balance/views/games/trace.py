"""One game move by move, in words that can be checked against the rulebook."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TypeVar

from balance.analysis.games import GameAnalysis, RaceAnalysis
from balance.games.guessing.assumptions import all_assumptions
from balance.games.guessing.card import Slot
from balance.games.guessing.race.setup import RaceEvent
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.play.state import Event
from balance.run import name_bots
from balance.text.language import N_, say
from balance.text.numbers import counted, listed, percent
from balance.text.seats import ordinal
from balance.views import table as t
from balance.views.answer import Answer, about, deck_warnings, finding_records, starter_notice
from balance.views.games.race import name_table
from balance.views.games.zocken import game_assumptions
from balance.views.page import Block, Finding, Points, Prose
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.cards import about_tasks, input_warnings, task_notices

Step = TypeVar("Step", Event, RaceEvent)

# The kinds of event that begin a paragraph, and the sentence for each kind.
_OPENERS = ("deal", "turn", "win", "unfinished")
_SENTENCES = {
    "deal": N_("The {seat} player is dealt {hand}, and has {chips}."),
    "turn": N_("The {seat} player starts a turn with {cards} and {purse}."),
    "bought_turn": N_("The {seat} player starts a bought turn with {cards} and {purse}."),
    "attempt": N_("The {seat} player rolls for {card}, with odds of {odds}."),
    "duel": N_(
        "The {seat} player rolls for {card} against the {other} player, with odds of {odds}."
    ),
    "won": N_("The {seat} player wins, discards {card} and takes {chips}."),
    "lost": N_("The {seat} player loses and keeps {card}; the {other} player takes {chips}."),
    "failed": N_("The {seat} player fails and keeps {card}."),
    "draw": N_("The {seat} player draws {card}."),
    "take": N_("The {seat} player draws {card} blind from the {other} player."),
    "reshuffle": N_("The draw pile is empty, so the discards are shuffled."),
    "out": N_("The {seat} player has no cards left."),
    "win": N_("The {seat} player wins the game, with {chips}."),
    "unfinished": N_("The round limit is reached. The game is unfinished, and nobody wins."),
} | {name: action.sentence for name, action in ACTIONS.items()}

_RACE_OPENERS = ("clue", "question", "action", "unsolved", "win", "unfinished")
_RACE_SENTENCES = {
    "read": N_("The {seat} player reads {card}."),
    "sits_out": N_("The {seat} player misses this round."),
    "clue": N_('The {seat} player picks {number}: "{text}"'),
    "question": N_('The {seat} player picks {number}, a "?" slot.'),
    "action": N_("The {seat} player picks {number}, an action slot, and may not guess."),
    "blank": N_("The {seat} player rolls a blank."),
    "ask": N_("The {seat} player rolls a question mark and asks a question."),
    "wrong": N_("The {seat} player guesses wrong."),
    "right": N_("The {seat} player guesses right, after {slots}."),
    "steal": N_(
        "The {seat} player spends the chip and guesses right before the {other} player, "
        "who misses the next round."
    ),
    "wrong_steal": N_(
        "The {seat} player spends the chip to guess before the {other} player, and is wrong."
    ),
    "unsolved": N_("Nobody has solved the card."),
    "move": N_("The {seat} player moves {amount}, to field {field}."),
    "finish": N_("The {seat} player moves {amount}, to the finish."),
    "chip": N_("The {seat} player gets the chip back from a sun field."),
    "win": N_("The {seat} player wins the race."),
    "unfinished": N_("The round limit is reached. The race is unfinished, and nobody wins."),
}


def trace_answer(analysis: GameAnalysis) -> Answer:
    events, tasks = analysis.trace(), analysis.tasks
    ids = [each.card.id for each in analysis.setup.cards]
    columns: list[Column[Event]] = [
        Column("round", None, t.WHOLE, lambda e: e.round),
        Column("seat", None, t.WHOLE, lambda e: e.seat),
        Column("kind", None, t.TEXT, lambda e: e.kind),
        Column("card", None, t.TEXT, lambda e: None if e.card is None else ids[e.card]),
        Column("other", None, t.WHOLE, lambda e: e.other),
        Column("amount", None, t.WHOLE, lambda e: e.amount),
        Column("p", None, t.CHANCE, lambda e: e.chance),
        Column("text", None, t.TEXT, lambda e: _sentence(analysis, e)),
        Column("chips", None, t.series(t.WHOLE, 0), lambda e: e.chips),
        Column("bank", None, t.WHOLE, lambda e: e.bank),
        Column(
            "hands",
            None,
            t.series(t.NAMES, 0),
            lambda e: [[ids[row] for row in hand] for hand in e.hands],
        ),
    ]
    table = tabulate("game-trace", say("One game"), columns, events)
    intro = say(
        "One game with {bots}, seed {seed}.", bots=name_bots(analysis.bots), seed=analysis.run.seed
    )
    rounds = _rounds(events, _OPENERS, partial(_sentence, analysis), _standing)
    head = about_tasks(tasks) | {"seed": analysis.run.seed, "bots": analysis.bots}
    return _answer(
        table,
        intro,
        rounds,
        head,
        game_assumptions(analysis),
        task_notices(tasks),
        input_warnings(tasks),
    )


def _answer(
    table: Table,
    intro: str,
    rounds: Iterable[Block],
    head: dict[str, object],
    assumed: tuple[str, ...],
    notices: tuple[str, ...],
    warnings: Sequence[Finding],
) -> Answer:
    blocks = Prose(intro), *rounds, Points(say("Where the rulebook is silent, we assume"), assumed)
    document = head | {
        "events": table.records(),
        "assumptions": assumed,
        "warnings": finding_records(warnings),
    }
    flat = table.only(lambda column: column.key != "hands")  # lists of lists fit no cell
    return Answer(notices, flat, document, blocks, tuple(warnings))


def _rounds(
    events: Iterable[Step],
    openers: Container[str],
    sentence: Callable[[Step], str],
    standing: Callable[[Step], str],
) -> Iterator[Block]:
    """For each round, a paragraph a turn and then how things stand."""
    for number, steps in groupby(events, lambda event: event.round):
        turns: list[str] = []
        for step in steps:
            if not turns or step.kind in openers:
                turns.append(sentence(step))
            else:
                turns[-1] += f" {sentence(step)}"
        title = say("Round {number}", number=number) if number else say("The deal")
        yield Points(title, (*turns, standing(step)))


def _players(event: Event | RaceEvent) -> dict[str, str]:
    seats = len(event.chips)
    return {"seat": ordinal(event.seat, seats), "other": ordinal(event.other or 0, seats)}


def _standing(event: Event) -> str:
    cards, chips = (", ".join(map(str, by)) for by in (map(len, event.hands), event.chips))
    return say(
        "Cards in turn order: {cards}. Chips: {chips}. Bank: {bank}.",
        cards=cards,
        chips=chips,
        bank=event.bank,
    )


def _sentence(analysis: GameAnalysis, event: Event) -> str:
    cards, names = analysis.setup.cards, analysis.tasks.names
    card = None if event.card is None else cards[event.card].card
    hand = [names[cards[row].card.id] for row in event.hands[event.seat]]
    due = (card and card.chips) or 0
    plain = None if event.card is None else cards[event.card].odds.p
    odds, chips = percent(event.chance or 0), counted(event.amount, "chip", "chips")
    if plain is not None and (event.chance or 0) > plain + 1e-9:
        odds = say("{odds} counting the extra roll", odds=odds)
    kind = event.kind
    if kind in ("won", "lost") and event.amount < due:
        chips = say("{chips} of the {due} due, as the bank is short", chips=chips, due=due)
    elif kind == "turn" and event.amount:
        kind = "bought_turn"
    elif kind == "attempt" and event.other is not None:
        kind = "duel"
    return say(
        _SENTENCES[kind],
        **_players(event),
        card=card and names[card.id],
        hand=listed(hand, most=len(hand) + 1),
        cards=counted(len(hand), "card", "cards"),
        purse=counted(event.chips[event.seat], "chip", "chips"),
        chips=chips,
        odds=odds,
    )


def race_trace(analysis: RaceAnalysis) -> Answer:
    events, deck, run = analysis.trace(), analysis.deck, analysis.run
    columns: list[Column[RaceEvent]] = [
        Column("round", None, t.WHOLE, lambda e: e.round),
        Column("seat", None, t.WHOLE, lambda e: None if e.kind == "unfinished" else e.seat),
        Column("kind", None, t.TEXT, lambda e: e.kind),
        Column("card", None, t.TEXT, lambda e: deck.cards[e.card].id),
        Column("position", None, t.WHOLE, lambda e: e.position),
        Column("number", None, t.WHOLE, lambda e: (slot := _slot(analysis, e)) and slot.number),
        Column("other", None, t.WHOLE, lambda e: e.other),
        Column("amount", None, t.WHOLE, lambda e: e.amount),
        Column("text", None, t.TEXT, lambda e: _race_sentence(analysis, e)),
        Column("fields", None, t.series(t.WHOLE, 0), lambda e: e.fields),
        Column("chips", None, t.series(t.WHOLE, 0), lambda e: e.chips),
    ]
    table = tabulate("race-trace", say("One race"), columns, events)
    intro = say("One race of {table}, seed {seed}.", table=name_table(analysis.race), seed=run.seed)
    rounds = _rounds(
        events, _RACE_OPENERS, partial(_race_sentence, analysis), partial(_race_standing, analysis)
    )
    head = about(deck, run) | {"seed": run.seed, "bots": analysis.race.policies}
    assumed = all_assumptions(analysis.race)
    return _answer(table, intro, rounds, head, assumed, starter_notice(deck), deck_warnings(deck))


def _slot(analysis: RaceAnalysis, event: RaceEvent) -> Slot | None:
    return None if event.slot is None else analysis.deck.cards[event.card].printed[event.slot]


def _race_standing(analysis: RaceAnalysis, event: RaceEvent) -> str:
    fields, chips = (", ".join(map(str, by)) for by in (event.fields, event.chips))
    if analysis.race.has_chips:
        return say("Fields in turn order: {fields}. Chips: {chips}.", fields=fields, chips=chips)
    return say("Fields in turn order: {fields}.", fields=fields)


def _race_sentence(analysis: RaceAnalysis, event: RaceEvent) -> str:
    slot, field = _slot(analysis, event), event.fields[event.seat]
    finishes = event.kind == "move" and field == analysis.race.rules.track
    return say(
        _RACE_SENTENCES["finish" if finishes else event.kind],
        **_players(event),
        card=analysis.names[analysis.deck.cards[event.card].id],
        number=slot and slot.number,
        text=slot and slot.shown_text,
        slots=counted(event.position, "slot", "slots"),
        amount=event.amount,
        field=field,
    )
