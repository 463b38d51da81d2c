"""Warnings about a task deck's input and sums, which every command on the deck gives.

The remedies are imported only where they are used, as `try` needs this module and not them.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from balance.explain.traps import Trap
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
        *(found for found in _doubtful_goals(tasks) if found.card not in told),
        *_missing_odds(tasks),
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
        yield from (on_card(tasks, trap, id) for trap in traps)


def on_card(tasks: TaskAnalysis, trap: Trap, id: str) -> Finding:
    """A trap in a card's goal, under the card's name, with the remedy that was tried."""
    from balance.games.zocken.rewards.remedies import remedied

    message = glued(": ", tasks.names[id], trap.message)
    return remedied(tasks, replace(trap, message=message, card=id, weight=WEIGHT), "goal")


def _contradictions(tasks: TaskAnalysis) -> Iterator[Finding]:
    """One warning a card, however much its text gets wrong."""
    from balance.games.zocken.rewards.remedies import remedied

    for id, found in tasks.contradictions.items():
        if found:
            message = glued(": ", tasks.names[id], joined(*(each.message for each in found)))
            warning = replace(found[0], message=message, card=id, weight=WEIGHT)
            yield remedied(tasks, warning, "text", lead=warning.remedy)


def _twins(tasks: TaskAnalysis) -> Iterator[Finding]:
    from balance.games.zocken.rewards.remedies import changes_in_words, edits_of

    for *others, last in duplicates(tasks.in_play.values()):
        message = phrase(
            "{card} is the same task as {others}.",
            card=tasks.names[last.card.id],
            others=later(listed, [tasks.names[each.card.id] for each in others], most=5),
        )
        ids = [each.card.id for each in (*others[1:], last)]
        remedy, edits = (
            phrase("Change one, or keep one row and raise its copies."),
            edits_of(tasks, ids),
        )
        if all("same_task" in tasks.plan.cleared.get(id, ()) for id in ids):
            remedy = joined(remedy, changes_in_words(tasks, ids))
        else:
            edits = ()
        yield Finding(
            "same_task", "warning", message, remedy=remedy, edits=edits, card=last.card.id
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
