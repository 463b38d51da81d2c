"""What follows a draft's odds: warnings, example attempts, its reward and its scores."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from balance.errors import BalanceError
from balance.explain.captions import Lying, lying, outcome
from balance.explain.example import Example
from balance.explain.examples import examples
from balance.explain.rolling import play
from balance.explain.traps import traps
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.chances.columns import bars
from balance.games.zocken.chances.figures import ScoreChance
from balance.games.zocken.draft.analysis import DraftAnalysis
from balance.games.zocken.draft.faults import sentence
from balance.games.zocken.draft.rolling import rival_throw, rolling
from balance.games.zocken.idea.pay import neighbours_table, pay_advice
from balance.games.zocken.idea.placement import Neighbour, can_pay
from balance.odds.solve import Odds
from balance.odds.task import Task
from balance.results import table as t
from balance.results.table import Table
from balance.text.language import say
from balance.text.numbers import listed

_MOST_TRIES = 30


class Told(NamedTuple):
    """An example attempt, and how it ended."""

    throws: list[Lying]
    remark: str


@dataclass(frozen=True)
class Details:
    """The slower half of the card page."""

    warnings: list[str]
    wins: list[Told]
    losses: list[Told]
    pay: str  # what it should pay, if there is a deck
    mispriced: str  # says so, if it pays something else
    chips: int | None  # to offer, if it has none or the wrong ones
    neighbours: Table[Neighbour] | None
    scores: list[tuple[str, str, float]]  # each with its chance, in words and as a number
    summary: str


def details(idea: DraftAnalysis) -> Details:
    """Looks for examples and doubts, and compares the draft with the deck."""
    task, solved = idea.task, idea.solved
    found, odds = examples(task, len(solved.odds.seats)), solved.odds
    pays = idea.deck is not None and can_pay(solved)
    dismissed = partial(idea.run.settings.warnings.reason, card=idea.draft.id)
    if idea.deck:
        doubts = TaskAnalysis(idea.deck, idea.run).traps_of(solved, pays)
    else:
        doubts = traps(task, odds, box=idea.run.settings.zocken.dice_in_box)
    warnings = [trap.text for trap in doubts if not dismissed(trap.kind)]
    warnings += [str(c.message) for c in contradictions(solved.card) if not dismissed(c.kind)]
    if not dismissed("same_task") and (twins := [card.shown_name for card in idea.twins]):
        others = listed(twins, most=5)
        warnings.append(
            say("{card} is the same task as {others}.", card=say("this card"), others=others)
        )
    place, mispriced, offered = idea.place, "", None
    chips = idea.draft.read("chips") if idea.draft.cell("chips") else None
    if place and place.suggested is not None:
        if not isinstance(chips, int):
            offered = place.suggested
        else:
            own = (replace(c, reward=chips) if c.name is None else c for c in place.cards)
            place = replace(place, cards=tuple(own))
            if not (place.is_guess or place.range[0] <= chips <= place.range[1]):
                offered = place.suggested
                mispriced = say("It pays {chips}, should pay {right}.", chips=chips, right=offered)
    chances = [ScoreChance(*each) for each in odds.scores or ()]
    scores = [(bar.label, bar.p) for bar in bars(chances)]
    scores[:0] = [(say("no score"), 1 - odds.p)] * (bool(scores) and odds.p < 1)
    wins = [_told(task, each, won=True) for each in found.wins]
    return Details(
        list(map(sentence, warnings)),
        wins or _rolled_win(task, odds),
        [_told(task, each, won=False) for each in found.losses],
        pay_advice(place, idea.deck.name, say("this card")) if place and idea.deck else "",
        mispriced,
        offered,
        neighbours_table(place, extra_roll=False) if place else None,  # it has half a narrow page
        [(label, t.CHANCE.text(p), p) for label, p in scores],
        sentence(_summary(odds)) if scores else "",
    )


def _summary(odds: Odds) -> str:
    mean, spread = t.DECIMAL.text(odds.mean), t.DECIMAL.text(odds.spread)
    return say("mean {mean}, spread {spread}", mean=mean, spread=spread)


def _rolled_win(task: Task, odds: Odds) -> list[Told]:
    """The search for examples plays no strategy, and so can miss a win that needs one."""
    with suppress(BalanceError):
        for seed in range(_MOST_TRIES if odds.p * _MOST_TRIES > 1 else 0):
            moves: list[int] = []
            while not (played := play(task, len(odds.seats), seed, moves)).over:
                moves.append(0)
            if played.winner == 0:
                return [Told(rolling(task, len(odds.seats), played).earlier, "")]
    return []


def _told(task: Task, example: Example, won: bool) -> Told:
    throws, remark = lying(task, example), outcome(task, example, won)
    if example.against:
        first = " · ".join(filter(None, (say("You"), throws[0].label)))
        throws[:1] = [*rival_throw(example.against), throws[0]._replace(label=first)]
    # The last throw of a table has a note of its own, which the remark must not run into.
    return Told(throws, f"({remark})" if example.table else remark)
