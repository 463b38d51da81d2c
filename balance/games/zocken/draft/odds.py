"""A draft's odds: the headline, and a grid with a die or a roll more or fewer."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from balance.explain.readback import read_back
from balance.games.zocken.card import SolvedCard
from balance.games.zocken.deck.draft import Draft
from balance.games.zocken.draft.analysis import DraftAnalysis
from balance.games.zocken.wording import chance_text, method_notes, with_extra_roll
from balance.odds.solve import Odds
from balance.results import table as t
from balance.text.language import say, say_for
from balance.text.numbers import counted


@dataclass(frozen=True)
class Headline:
    """The odds or the mean score, and the goal in words."""

    figure: str
    caption: str
    words: str
    notes: tuple[str, ...]


def _figure(odds: Odds) -> str:
    return chance_text(odds) if odds.mean is None else t.DECIMAL.text(odds.mean)


def headline(idea: DraftAnalysis) -> Headline:
    """Needs only the one solution, so it can be shown before the rest."""
    task, odds = idea.task, idea.solved.odds
    seats = len(odds.seats)
    if odds.mean is not None:
        caption = say("mean score with best play; {odds} end with a score", odds=chance_text(odds))
    elif seats > 1:
        caption = say("for the player whose turn it is, of {seats}, with best play", seats=seats)
    else:
        caption = say("to win, with best play")
    words = read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules)
    notes = method_notes([odds.method])
    if penalty := idea.solved.card.penalty:
        notes.append(say("A miss costs {chips}.", chips=counted(penalty, "chip", "chips")))
    return Headline(_figure(odds), caption, words, tuple(notes))


class Cell(NamedTuple):
    """The odds of a variant. `own` marks the draft itself."""

    text: str
    draft: Draft | None  # None if it cannot be solved
    own: bool


@dataclass(frozen=True)
class Grid:
    """Variants with the dice down and the rolls across."""

    headings: list[str]
    rows: list[tuple[str, list[Cell]]]
    note: str


def grid(idea: DraftAnalysis) -> Grid:
    """The odds with one die or one roll more or fewer."""
    task, odds = idea.task, idea.solved.odds

    def cell(dice: str, rolls: int | None, solved: SolvedCard | None) -> Cell:
        if solved is None:
            return Cell("–", None, False)
        draft = replace(idea.draft, dice=dice, rolls=str(rolls or say("unlimited")))
        return Cell(_figure(solved.odds), draft, solved.card.task == task)

    rows: dict[str, list[Cell]] = {}
    for (dice, rolls), solved in idea.nearby.items():
        first = dice.split(" + ")[0]  # the kind that varies
        label = say_for(int(dice), "{n} die", "{n} dice", n=dice) if dice.isdigit() else first
        rows.setdefault(label, []).append(cell(dice, rolls, solved))
    across = dict.fromkeys(rolls for _, rolls in idea.nearby)
    headings = [counted(n, "roll", "rolls") if n else say("Unlimited") for n in across]
    extra = with_extra_roll(odds) if odds.scores is None and odds.p_extra_roll != odds.p else None
    note = extra and say("With a chip for the extra roll it is {odds}.", odds=t.CHANCE.text(extra))
    return Grid(headings, list(rows.items()), note or "")
