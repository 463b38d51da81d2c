"""Each card's text beside what its goal says: only a reader can tell whether they agree."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.reporting import table as t
from balance.reporting.page import Points
from balance.reporting.table import Column, Item, Table, tabulate
from balance.reporting.tasks.card_columns import PLAYERS
from balance.reporting.tasks.study import TaskStudy
from balance.zocken.card import TaskCard
from balance.zocken.variants import Variant

if TYPE_CHECKING:
    from balance.reporting.tasks.explain import Explanation

EXAMPLES = t.Kind("; ".join, numeric=False)
NOTATION = 'In an example, ">" leads to the dice as they lie after the next roll.'


def meaning_columns(meaning: Callable[[Item], "Explanation | None"]) -> list[Column[Item]]:
    return [
        Column("read_back", None, t.TEXT, lambda c: (m := meaning(c)) and m.words),
        Column("winning", None, EXAMPLES, lambda c: m.winning if (m := meaning(c)) else ()),
        Column("losing", None, EXAMPLES, lambda c: m.losing if (m := meaning(c)) else ()),
    ]


def meaning_lines(meaning: "Explanation") -> Iterator[str]:
    yield f"Means: {meaning.words}"
    yield from example_lines(meaning)


def example_lines(meaning: "Explanation") -> Iterator[str]:
    for label, attempts in (("Wins", meaning.winning), ("Loses", meaning.losing)):
        if attempts:
            yield f"{label}: {EXAMPLES.text(attempts)}"


def meaning_points(study: TaskStudy) -> Iterator[Points]:
    for card in study.deck.cards:
        lines = [f"Text: {card.text}"] if card.text else []
        if task := card.task:
            variant = Variant(task.dice, task.rolls, task.keep, card.players)
            lines.append(f"Goal: {task.goal.text}  ({variant.name})")
            lines += meaning_lines(study.meanings[card.id])
        else:
            lines.append("It has no goal: its odds are given.")
        yield Points(study.names[card.id], tuple(lines))


def goals(study: TaskStudy) -> Table:
    def examples(card: TaskCard) -> str:
        return "\n".join(example_lines(found)) if (found := meaning(card)) else ""

    def meaning(card: TaskCard) -> "Explanation | None":
        return study.meanings.get(card.id)

    words, winning, losing = meaning_columns(meaning)
    columns: list[Column[TaskCard]] = [
        Column("id", None, t.TEXT, lambda c: c.id),
        Column("name", "Card", t.TEXT, lambda c: study.names[c.id]),
        Column("text", "Text", t.TEXT, lambda c: c.text),
        replace(words, heading="What the goal says"),
        Column("players", None, t.TEXT, lambda c: PLAYERS[c.players]),
        Column("dice", None, t.TEXT, lambda c: c.task and str(c.task.dice)),
        Column("rolls", None, t.TEXT, lambda c: c.task and (c.task.rolls or "unlimited")),
        Column("keep", None, t.TEXT, lambda c: c.task and c.task.keep),
        Column("goal", "Goal", t.CODE, lambda c: c.task and c.task.goal.text),
        Column(None, "Examples", t.TEXT, examples),
        winning,
        losing,
    ]
    return tabulate("goals", "Text and goal", columns, study.deck.cards, [NOTATION])
