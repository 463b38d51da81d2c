"""What `try` answers: what the idea means, its odds, and where it would stand in a deck."""

from collections.abc import Iterator

from balance.reporting import defaults
from balance.reporting import table as t
from balance.reporting.numbers import counted, listed, tick_percent
from balance.reporting.page import Block, Finding, Points, Prose
from balance.reporting.run import Answer, casual_notice, finding_records, starter_notice
from balance.reporting.table import Column, tabulate
from balance.reporting.tasks.meanings import meaning_lines
from balance.reporting.tasks.study import TaskStudy
from balance.reporting.tasks.wording import (
    chance,
    chance_text,
)
from balance.reporting.workbench.study import IdeaStudy
from balance.reporting.workbench.tables import figures, grid, variant_table
from balance.zocken.solved import SolvedCard

RUNNERS_UP = 2


def try_answer(idea: IdeaStudy, keep_named: bool = True) -> Answer:
    run, deck, table = idea.run, idea.deck, variant_table(idea)
    warnings = idea.warnings()
    if not keep_named and any(v.rolls != 1 for v in idea.variants) and idea.goal.form != "relay":
        message = "No --keep was given, so every roll throws all the dice again."
        warnings.append(Finding("warning", message, "To set dice aside, add --keep yes."))
    if run.players != defaults.PLAYERS and all(v.players != "all" for v in idea.variants):
        message = "--players sets the table size, which matters only to all-player cards."
        warnings.append(Finding("warning", message, "Say who rolls with --for 2 or --for all."))
    document = {
        "goal": idea.goal.text,
        "deck": deck and deck.deck.name,
        "starter": bool(deck and deck.deck.starter),
        "players": run.players,
        "play": run.play,
        "seed": run.seed,
        "trials": run.task_trials,
        "target": None if idea.target is None else float(idea.target),
        "cards": table.records(),
        "notes": table.notes,
        "warnings": finding_records(warnings),
    }
    # One variant stands for the rest in words: the nearest, or else the last and so the fullest.
    chosen = idea.nearest[0] if idea.nearest else list(idea.solved)[-1]
    alone = len(idea.variants) == 1
    card = f"{'Card' if alone else 'Variant'}: {chosen}"
    blocks: list[Block] = [
        Points(f"Goal: {idea.goal.text}", (card, *meaning_lines(idea.meanings[chosen]))),
        figures(idea, table) if alone else table,
        *filter(None, [grid(idea)]),
        *_unsolved(idea),
        *_on_target(idea),
        *(_in_deck(idea, deck, chosen) if deck else ()),
    ]
    notices = (*casual_notice(run), *(starter_notice(deck.deck) if deck else ()))
    return Answer(notices, table, document, tuple(blocks), tuple(warnings))


def _unsolved(idea: IdeaStudy) -> Iterator[Block]:
    about: dict[str, list[str]] = {}
    for id, error in idea.errors.items():
        # The lines after the first only point into the goal.
        about.setdefault(error.splitlines()[0], []).append(id)
    if about:
        yield Points("Unsolved", tuple(f"{listed(ids)}: {why}" for why, ids in about.items()))


def _on_target(idea: IdeaStudy) -> Iterator[Block]:
    if idea.target is None:
        return
    ids = list(idea.misses)[: len(idea.nearest) + RUNNERS_UP]
    lines = (
        f"{id}: {chance_text(idea.solved[id].odds)}, "
        + (f"{100 * float(miss):.3g} points off" if (miss := idea.misses[id]) else "on target")
        for id in ids
    )
    yield Points(f"Nearest {tick_percent(float(idea.target))}", tuple(lines))


def _in_deck(idea: IdeaStudy, deck: TaskStudy, id: str) -> Iterator[Block]:
    place, new = idea.places[id], idea.solved[id]
    low, high = place.price.range
    subject = "this card" if len(idea.variants) == 1 else f"the variant with {id}"
    advice = f"In {deck.deck.name}, {subject} should pay "
    advice += counted(place.price.suggested, "chip")
    advice += f"; {low} to {high} would fit." if low < high else "."
    if not place.neighbours:
        advice += " That is a guess: the deck has no card of its group to compare it with."
    yield Prose(advice)
    columns: list[Column[SolvedCard]] = [
        Column(
            None, "Card", t.TEXT, lambda c: "> This card" if c is new else deck.names[c.card.id]
        ),
        Column(None, "Odds", t.CHANCE, lambda c: chance(c.odds)),
        Column(
            None, "Chips", t.WHOLE, lambda c: place.price.suggested if c is new else c.card.chips
        ),
    ]
    if place.neighbours:
        cards = sorted([new, *place.neighbours], key=lambda card: card.odds.p)
        yield tabulate("neighbours", "Its neighbours", columns, cards)
