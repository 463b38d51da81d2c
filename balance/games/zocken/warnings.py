"""Warnings about a task deck's input and sums, which every command on the deck gives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import SampledCard
from balance.games.zocken.sameness import duplicates
from balance.games.zocken.wording import FILL_ODDS, glued
from balance.odds.induction import Play
from balance.results.finding import Finding
from balance.sheets.result import deck_warnings
from balance.text.numbers import estimate, listed, percent
from balance.text.phrase import Text, joined, later, phrase

WEIGHT = 2  # a wrong goal makes every other figure for its card wrong, so these come first


def play_notices(play: Play) -> tuple[Text, ...]:
    """Says so if the figures are not for best play."""
    casual = phrase("These figures are for casual play, not best play.")
    return (casual,) if play == "casual" else ()


def input_warnings(tasks: TaskAnalysis, beside_rewards: bool = False) -> list[Finding]:
    """Warnings about the file and the goals. The rewards tell of foregone cards themselves."""
    told = tasks.foregone & tasks.in_play.keys() if beside_rewards else set()
    return [
        *deck_warnings(tasks.deck),
        *_missing_odds(tasks),
        *(found for found in _doubtful_goals(tasks) if found.card not in told),
        *_contradictions(tasks),
        *_twins(tasks),
    ]


def _missing_odds(tasks: TaskAnalysis) -> Iterator[Finding]:
    players = tasks.run.players
    for card in tasks.boxed:
        if not card.has_odds_at(players):
            yield Finding(
                "missing_odds",
                "warning",
                phrase(
                    "{card} has no odds for a table of {players}, so it is not ranked.",
                    card=tasks.names[card.id],
                    players=players,
                ),
                remedy=phrase(FILL_ODDS, players=players),
                card=card.id,
                weight=WEIGHT,
            )


def _doubtful_goals(tasks: TaskAnalysis) -> Iterator[Finding]:
    for id, traps in tasks.doubts.items():
        yield from (on_card(trap, id, tasks.names[id]) for trap in traps)


def on_card(trap: Finding, id: str, name: str) -> Finding:
    """A trap in a card's goal, as a whole sentence that opens with the card's name."""
    message, remedy = glued(": ", name, trap.message), later(_with_full_stop, trap.remedy)
    return replace(trap, message=message, remedy=remedy, card=id, weight=WEIGHT)


def _with_full_stop(text: Text) -> str:
    return str(text).rstrip(".") + "."


def _contradictions(tasks: TaskAnalysis) -> Iterator[Finding]:
    """One warning a card, however much its text gets wrong."""
    for id, found in tasks.contradictions.items():
        if found:
            message = glued(": ", tasks.names[id], joined(*(each.message for each in found)))
            yield replace(found[0], message=message, card=id, weight=WEIGHT)


def _twins(tasks: TaskAnalysis) -> Iterator[Finding]:
    for *others, last in duplicates(tasks.in_play.values()):
        yield Finding(
            "same_task",
            "warning",
            phrase(
                "{card} is the same task as {others}.",
                card=tasks.names[last.card.id],
                others=later(listed, [tasks.names[each.card.id] for each in others], most=5),
            ),
            remedy=phrase("Change one, or keep one row and raise its copies."),
            card=last.card.id,
        )


def alarms(cards: Iterable[SampledCard], name: Callable[[str], str]) -> list[Finding]:
    """For each card whose solved and rolled odds disagree. `name` looks a card up by its id."""
    return [
        Finding(
            "agreement",
            "alarm",
            phrase(
                "{card} is solved as {solved}, but rolling it gave {sampled}.",
                card=name(each.card.id),
                solved=later(percent, each.odds.p),
                sampled=later(estimate, sample.p, sample.low, sample.high),
            ),
            remedy=phrase(
                "Luck does not explain this gap. It points to a fault in this program: please "
                "report it, and print neither figure."
            ),
            card=each.card.id,
        )
        for each in cards
        if each.alarm and (sample := each.sample)
    ]
