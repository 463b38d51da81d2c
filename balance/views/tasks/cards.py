"""How a task deck, its warnings, its goals and its odds are worded, wherever they stand."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from balance.analysis.idea import IdeaAnalysis
from balance.decks.deck import TaskDeck
from balance.defaults import TABLE_SIZES
from balance.explain.captions import caption
from balance.explain.examples import Examples, examples
from balance.explain.readback import read_back
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import SampledCard, SolvedCard, TaskCard
from balance.games.zocken.sameness import duplicates
from balance.odds.solve import Odds
from balance.odds.task import Task
from balance.run import Run
from balance.text.language import N_, say
from balance.text.numbers import Marked, decimal, estimate, listed, percent, whole
from balance.views.answer import about, casual_notice, deck_notices, deck_warnings
from balance.views.page import Finding
from balance.views.table import CHANCE, TEXT, Column, Item, Kind

WHO_ROLLS = {1: N_("solo"), 2: N_("duel"), "all": N_("all")}
CASUAL = N_("A casual player makes each choice as if the next roll were the last.")
SHARED_SKILL = N_("When several roll, all of them play casually, so the gap can be below 0.")
NO_KEEP = N_("No --keep was given, so every roll throws all the dice again.")
PAY_SCORE = N_('To make a card pay its score, write "score" as its chips.')
FILL_ODDS = N_("Put them in a column odds_{players}, or give the card a goal.")
METHOD_NOTES = {
    "given": N_("Given: the odds stand in the deck, and were not worked out."),
    "numeric": N_("Numeric: solved to within one in a billion, not as a fraction."),
    "sampled": N_("Sampled: too big to solve, so estimated by rolling, with a 95% interval."),
}
CHIPS = Kind(lambda cell: say("its score") if cell == "score" else whole(cell))
ODDS = replace(CHANCE, blank=N_("not given"))
# A score card's reward is a mean.
REWARD = Kind(lambda chips: decimal(chips) if chips % 1 else whole(int(chips)))
REWARD_SPAN = Kind(
    lambda ends: "-".join(dict.fromkeys(map(REWARD.text, ends))), parts=("low", "high")
)


def about_tasks(analysis: TaskAnalysis) -> dict[str, object]:
    return about(analysis.deck, analysis.run) | {"play": analysis.run.play}


def task_notices(analysis: TaskAnalysis) -> tuple[str, ...]:
    return (*casual_notice(analysis.run), *deck_notices(analysis.deck))


def manner(run: Run) -> str:
    """What a title adds when play is not the best."""
    return say(", with casual play") if run.play == "casual" else ""


def setting(run: Run) -> str:
    return say("at a table of {players}{manner}", players=run.players, manner=manner(run))


def deck_column(deck: TaskDeck, id: Callable[[Item], str], shown: bool = False) -> Column[Item]:
    """Each card's file. If `shown`, people see it too where there are several."""
    files = {card.id: card.deck or deck.name for card in deck.cards}
    heading = say("File") if shown and deck.parts else None
    return Column("deck", heading, TEXT, lambda item: files[id(item)], spare=2)


def input_warnings(analysis: TaskAnalysis, beside_rewards: bool = False) -> list[Finding]:
    """Warnings about the file and the goals. The rewards tell of foregone cards themselves."""
    deck, names = analysis.deck, analysis.names
    # A goal that is wrong makes every other figure for its card wrong, so these weigh most.
    warning = partial(Finding, "warning", deck=deck.name, weight=2)
    goals = [
        warning(f"{names[id]}: {text.rstrip('.')}.", card=id, doubts_goal=True)
        for id, texts in analysis.doubts.items()
        if not (beside_rewards and id in analysis.foregone and id in analysis.in_play)
        for text in texts
    ]
    fix = say("The text does not enter into the odds; correct whichever is wrong.")
    texts = [
        warning(f"{names[id]}: {' '.join(found)}", fix, id)
        for id, found in analysis.contradictions.items()
        if found
    ]
    twins = [
        Finding(
            "warning",
            say(
                "{card} is the same task as {others}.",
                card=names[last.card.id],
                others=listed([names[each.card.id] for each in others], most=5),
            ),
            say("Change one, or keep one row and raise its copies."),
            last.card.id,
            deck.name,
        )
        for *others, last in duplicates(analysis.in_play.values())
    ]
    return [*deck_warnings(deck), *_missing_odds(analysis), *goals, *texts, *twins]


def _missing_odds(analysis: TaskAnalysis) -> list[Finding]:
    players = analysis.run.players
    return [
        Finding(
            "warning",
            say(
                "{card} has no odds for a table of {players}, so it is not ranked.",
                card=analysis.names[card.id],
                players=players,
            ),
            say(FILL_ODDS, players=players),
            card.id,
            analysis.deck.name,
            weight=2,
        )
        for card in analysis.boxed
        if not card.has_odds_at(players)
    ]


def alarms(
    cards: Iterable[SampledCard], name: Callable[[str], str], deck: str = ""
) -> list[Finding]:
    return [
        Finding(
            "alarm",
            say(
                "{card} is solved as {solved}, but rolling it gave {sampled}.",
                card=name(each.card.id),
                solved=percent(each.odds.p),
                sampled=estimate(sample.p, sample.low, sample.high),
            ),
            say(
                "Luck does not explain this gap. It points to a fault in this program: please "
                "report it, and print neither figure."
            ),
            each.card.id,
            deck,
        )
        for each in cards
        if each.alarm and (sample := each.sample)
    ]


def task_alarms(analysis: TaskAnalysis) -> list[Finding]:
    return alarms(analysis.sampled, analysis.names.__getitem__, analysis.deck.name)


def chance(odds: Odds) -> Marked:
    """A card's odds with their method. The fraction is kept, as a float may round to 0 or 1."""
    interval = odds.interval
    return Marked(
        odds.p if odds.exact is None else odds.exact,
        odds.method,
        (interval.low, interval.high) if interval else None,
    )


def chance_column(analysis: TaskAnalysis) -> Column[TaskCard]:
    """Each card's odds at this table size."""

    def odds(card: TaskCard) -> Marked | None:
        solved = analysis.solved.get(card.id)
        return chance(solved.odds) if solved else None

    return Column("p", say("Odds"), ODDS, odds)


def with_extra_roll(odds: Odds) -> Marked | None:
    p = odds.p_extra_roll
    return None if p is None else Marked(p, "assumed" if odds.method == "given" else odds.method)


def may_be_rare(solved: SolvedCard | SampledCard) -> bool:
    """Odds of 0 that are no proof, because explosions are counted only so far."""
    task = solved.card.task
    return bool(task and task.dice.explodes and not solved.odds.p)


def chance_text(odds: Odds) -> str:
    return CHANCE.text(chance(odds))


def table_size_notes(cards: Iterable[TaskCard]) -> list[str]:
    note = say(
        "Given odds of an all-player card hold for one table size each: the column odds is for 4 "
        "players, and odds_2 to odds_6 are for the others."
    )
    partly = any(not card.has_odds_at(size) for card in cards for size in TABLE_SIZES)
    return [note] if partly else []


def method_notes(odds: Iterable[Odds]) -> list[str]:
    used = {each.method for each in odds}
    return [say(note) for method, note in METHOD_NOTES.items() if method in used]


@dataclass(frozen=True)
class Explanation:
    words: str
    winning: tuple[str, ...]
    losing: tuple[str, ...]


def meanings(analysis: TaskAnalysis | IdeaAnalysis) -> dict[str, Explanation]:
    return {
        id: explain(each.card.task, len(each.odds.seats), analysis.examples[id])
        for id, each in analysis.solved.items()
        if each.card.task
    }


def explain(task: Task, seats: int, found: Examples | None = None) -> Explanation:
    found = found or examples(task, seats)
    return Explanation(
        read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules),
        tuple(caption(task, example, won=True) for example in found.wins),
        tuple(caption(task, example, won=False) for example in found.losses),
    )
