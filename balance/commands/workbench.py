"""`try`, `advise` and `goals`: the commands about one dice card."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from balance.commands.project import DeckSource, Project
from balance.decks.settings import Settings
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis
from balance.odds.induction import Play
from balance.run import Run
from balance.text.language import say
from balance.views.answer import Answer, deck_notices

if TYPE_CHECKING:
    import pandas as pd

    from balance.analysis.idea import IdeaAnalysis
    from balance.games.zocken.variants import Choices
    from balance.odds.task import Task


def run_try(
    project: Project,
    goal: str,
    dice: "Choices",
    rolls: "Choices" = 1,
    keep: "Choices | None" = None,
    who: "Choices" = 1,
    *,
    players: int = PLAYERS,
    target: str | float | None = None,
    deck: "DeckSource | None" = None,
    play: Play = "best",
    trials: int | None = None,
    seed: int | None = None,
) -> Answer:
    from balance.views.tasks.idea import try_answer

    if project.settings.decks.expansions and deck is None:
        raise BalanceError(say("--with adds to a deck; name that deck with --deck"))
    choices = dice, rolls, "no" if keep is None else keep, who
    idea = _idea(project, project.plan(players, trials, seed, play), goal, choices, target, deck)
    answer = try_answer(idea, keep is not None)
    return answer.on(idea.deck.deck) if idea.deck else answer


def try_table(
    goal: str,
    dice: "Choices",
    rolls: "Choices" = 1,
    keep: "Choices" = "no",
    who: "Choices" = 1,
    *,
    players: int = PLAYERS,
    target: str | float | None = None,
    deck: "DeckSource | None" = None,
    play: Play = "best",
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> "pd.DataFrame":
    """A row for each variant of an idea. `who` rolls (1, 2 or "all") at a table of `players`.

    `dice`, `rolls`, `keep` and `who` each take one value, several, or text such as "3..6".
    """
    from balance.views.tasks.idea import variant_table

    project = Project.of(settings)
    run = project.plan(players, trials, seed, play)
    return variant_table(_idea(project, run, goal, (dice, rolls, keep, who), target, deck)).frame()


def _idea(
    project: Project,
    run: Run,
    goal: str,
    choices: "tuple[Choices, Choices, Choices, Choices]",
    target: str | float | None,
    deck: "DeckSource | None",
) -> "IdeaAnalysis":
    from balance.analysis.idea import IdeaAnalysis, parse_mean, parse_target
    from balance.games.zocken.variants import variants
    from balance.goals.parse import parse_goal

    parsed, tried = parse_goal(goal), variants(*choices)
    tasks = None if deck is None else TaskAnalysis(project.task_deck(deck), run)
    if parsed.form == "score" and (target is None or parse_mean(target) is not None):
        return IdeaAnalysis(parsed, tried, run, parse_mean(target), tasks, by_mean=True)
    return IdeaAnalysis(parsed, tried, run, parse_target(target), tasks)


def run_advise(
    project: Project,
    card: str | None,
    deck: "DeckSource | None" = None,
    *,
    goal: str | None = None,
    dice: str | None = None,
    rolls: str | None = None,
    keep: str | None = None,
    who: str | None = None,
    throws: Sequence[str] = (),
    calls: Sequence[str] = (),
    locked: str | None = None,
    beat: int | None = None,
    seat: int | None = None,
    players: int = PLAYERS,
) -> Answer:
    from balance.decks.deck import pick_task
    from balance.views.tasks.advice import advice_answer
    from balance.views.tasks.cards import NO_KEEP

    take_back = project.settings.zocken.take_back
    if card is None and goal is not None and deck is None:
        task, seats = _typed_task(goal, dice, rolls, keep, who, players)
        said = () if keep or task.rolls == 1 else (say(NO_KEEP),)
        return advice_answer(task, seats, throws, calls, locked, beat, seat, said, take_back)
    if card is None or any(each is not None for each in (goal, dice, rolls, keep, who)):
        raise BalanceError(
            say(
                "name a card of a deck with --card, or else describe one with --goal, --dice, "
                "--rolls and --keep, and no deck"
            )
        )
    cards = project.task_deck(deck)
    task, seats = pick_task(cards, card, players)
    notices = deck_notices(cards)
    return advice_answer(task, seats, throws, calls, locked, beat, seat, notices, take_back).on(
        cards
    )


def _typed_task(
    goal: str, dice: str | None, rolls: str | None, keep: str | None, who: str | None, players: int
) -> "tuple[Task, int]":
    from balance.games.zocken.variants import variants
    from balance.goals.parse import parse_goal
    from balance.odds.task import seats_for

    if dice is None:
        raise BalanceError(say("--goal needs --dice, such as --dice 5"))
    parsed = parse_goal(goal)
    variant, *others = variants(dice, rolls or 1, keep or "no", who or 1)
    if others:
        raise BalanceError(say("advice is for one card; give no range or list, or use balance try"))
    task = variant.card(parsed).task
    assert task is not None
    return task, seats_for(variant.players, players)


def run_goals() -> str:
    from balance.views.tasks.goal_language import crib

    return crib()
