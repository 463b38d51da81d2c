"""One race move by move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from balance.games.guessing.race.play import trace
from balance.games.guessing.race.setup import RaceEvent, RaceSetup
from balance.results.data import BySeat
from balance.sheets.result import DeckResult
from balance.sim.trace import Step, Trace
from balance.text.language import N_, say
from balance.text.numbers import counted
from balance.text.seats import ordinal

# The kinds of event that begin a paragraph, and the sentence for each kind.
_OPENERS = ("clue", "question", "action", "unsolved", "win", "unfinished")
_SENTENCES = {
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


@dataclass(frozen=True, kw_only=True)
class RaceStep(Step):
    """An event, and the fields and chips just after it."""

    card: str
    position: int  # slots used so far
    number: int | None  # of the slot just picked
    other: int | None
    amount: int
    fields: BySeat[int]
    chips: BySeat[int]


@dataclass(frozen=True, kw_only=True)
class RaceTrace(Trace, DeckResult):
    """The result of `--trace` for a clue deck."""


def race_steps(race: RaceSetup, seed: int, names: Mapping[str, str]) -> Iterator[RaceStep]:
    """Plays the seed's first race. `names` says what to call each card, by its id."""
    for event in trace(race, seed):
        card, field = race.cards[event.card], event.fields[event.seat]
        slot = None if event.slot is None else card.printed[event.slot]
        finishes = event.kind == "move" and field == race.rules.track
        text = say(
            _SENTENCES["finish" if finishes else event.kind],
            seat=ordinal(event.seat, race.players),
            other=ordinal(event.other or 0, race.players),
            card=names[card.id],
            number=slot and slot.number,
            text=slot and slot.shown_text,
            slots=counted(event.position, "slot", "slots"),
            amount=event.amount,
            field=field,
        )
        yield RaceStep(
            round=event.round,
            seat=None if event.kind == "unfinished" else event.seat,
            kind=event.kind,
            text=text,
            opens=event.kind in _OPENERS,
            standing=_standing(race, event),
            card=card.id,
            position=event.position,
            number=slot.number if slot else None,
            other=event.other,
            amount=event.amount,
            fields=event.fields,
            chips=event.chips,
        )


def _standing(race: RaceSetup, event: RaceEvent) -> str:
    fields, chips = (", ".join(map(str, by)) for by in (event.fields, event.chips))
    if race.has_chips:
        return say("Fields in turn order: {fields}. Chips: {chips}.", fields=fields, chips=chips)
    return say("Fields in turn order: {fields}.", fields=fields)
