"""Each card's text beside what its goal says: only a reader can tell whether they agree."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.language import later, say
from balance.odds.task import Task
from balance.reporting import table as t
from balance.reporting.numbers import counted
from balance.reporting.page import Points
from balance.reporting.table import Column, Item, Table, tabulate
from balance.reporting.tasks.study import TaskStudy
from balance.reporting.tasks.wording import (
    WHO_ROLLS,
    card_text,
)
from balance.zocken.card import TaskCard

if TYPE_CHECKING:
    from balance.reporting.tasks.explain import Explanation

EXAMPLES = t.Kind("; ".join, numeric=False)
NOTATION = later('In an example, ">" leads to the dice as they lie after the next roll.')

KEEPING = {"no": later("keep no"), "yes": later("keep yes"), "lock": later("keep lock")}


def meaning_columns(meaning: Callable[[Item], "Explanation | None"]) -> list[Column[Item]]:
    return [
        Column("read_back", None, t.TEXT, lambda c: (m := meaning(c)) and m.words),
        Column("winning", None, EXAMPLES, lambda c: m.winning if (m := meaning(c)) else ()),
        Column("losing", None, EXAMPLES, lambda c: m.losing if (m := meaning(c)) else ()),
    ]


def meaning_lines(meaning: "Explanation") -> Iterator[str]:
    yield say("Means: {words}", words=meaning.words)
    yield from example_lines(meaning)


def example_lines(meaning: "Explanation") -> Iterator[str]:
    if meaning.winning:
        yield say("Wins: {attempts}", attempts=EXAMPLES.text(meaning.winning))
    if meaning.losing:
        yield say("Loses: {attempts}", attempts=EXAMPLES.text(meaning.losing))


def meaning_points(study: TaskStudy) -> Iterator[Points]:
    for card in study.deck.cards:
        lines = [say("Text: {text}", text=text)] if (text := card_text(card)) else []
        if task := card.task:
            lines.append(
                say("Goal: {goal}  ({setup})", goal=task.goal.text, setup=_setup(task, card))
            )
            lines += meaning_lines(study.meanings[card.id])
        else:
            lines.append(say("It has no goal: its odds are given."))
        yield Points(study.names[card.id], tuple(lines))


def _setup(task: Task, card: TaskCard) -> str:
    rolls = say("unlimited rolls") if task.rolls is None else counted(task.rolls, "roll")
    who = say("all players") if card.players == "all" else say(WHO_ROLLS[card.players])
    return f"{task.dice}, {rolls}, {say(KEEPING[task.keep])}, {who}"


def goals(study: TaskStudy) -> Table:
    def examples(card: TaskCard) -> str:
        return "\n".join(example_lines(found)) if (found := meaning(card)) else ""

    def meaning(card: TaskCard) -> "Explanation | None":
        return study.meanings.get(card.id)

    words, winning, losing = meaning_columns(meaning)
    columns: list[Column[TaskCard]] = [
        Column("id", None, t.TEXT, lambda c: c.id),
        Column("name", say("Card"), t.TEXT, lambda c: study.names[c.id]),
        Column("text", say("Text"), t.TEXT, card_text),
        replace(words, heading=say("What the goal says")),
        Column("players", None, t.TEXT, lambda c: WHO_ROLLS[c.players]),
        Column("dice", None, t.TEXT, lambda c: c.task and str(c.task.dice)),
        Column("rolls", None, t.TEXT, lambda c: c.task and (c.task.rolls or "unlimited")),
        Column("keep", None, t.TEXT, lambda c: c.task and c.task.keep),
        Column("goal", say("Goal"), t.CODE, lambda c: c.task and c.task.goal.text),
        Column(None, say("Examples"), t.TEXT, examples),
        winning,
        losing,
        study.deck_column(lambda c: c.id),
    ]
    return tabulate("goals", say("Text and goal"), columns, study.deck.cards, [say(NOTATION)])
