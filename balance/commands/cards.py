"""The commands that look at cards without playing: odds, rewards, clues, try, advise and goals.

Each imports its view when it runs, to start quickly. The `_table` functions are the public Python
ones: they take the same steps, and work out only the table.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from balance.analysis.run import Run
from balance.analysis.tasks import TaskAnalysis
from balance.commands.project import DeckSource, Project
from balance.decks.settings import Settings
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.odds import solve as solver
from balance.odds.induction import Play
from balance.text.language import say
from balance.views.answer import Answer, deck_notices

if TYPE_CHECKING:
    import pandas as pd

    from balance.analysis.idea import IdeaAnalysis
    from balance.games.zocken.variants import Choices
    from balance.odds.task import Task


def solve(
    goal: str,
    dice: int | str,
    rolls: int | str | None = 1,
    keep: str | bool = "no",
    players: int | str = 1,
    *,
    table: int = PLAYERS,
    play: Play = "best",
    settings: Settings | None = None,
) -> solver.Odds:
    """The odds of one card.

    `rolls` may be "unlimited", and `keep` may have rules, as in "yes, stuck(1)".
    `players` is how many seats roll, or "all" for the whole `table`.
    `settings` say whether the extra roll may take a throw back.
    """
    odds = solver.solve(goal, dice, rolls, keep, players, table=table, play=play)
    return odds.under(Project.of(settings).settings.zocken.take_back)


def run_odds(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    players: int = PLAYERS,
    trials: int | None = None,
    seed: int | None = None,
    play: Play = "best",
    explain: bool = False,
) -> Answer:
    from balance.views.tasks.odds import odds_answer

    tasks = TaskAnalysis(project.task_deck(deck), project.plan(players, trials, seed, play))
    return odds_answer(tasks, explain).on(tasks.deck)


def odds_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
    play: Play = "best",
    explain: bool = False,
) -> "pd.DataFrame":
    """Each card's odds. With `trials`, the Monte Carlo check fills the `mc_` columns."""
    from balance.views.tasks.odds import odds

    project = Project.of(settings)
    tasks = TaskAnalysis(project.task_deck(deck), project.plan(players, trials, seed, play))
    return odds(tasks, explain).frame()


def run_rewards(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    players: int = PLAYERS,
    play: Play = "best",
) -> Answer:
    from balance.views.tasks.rewards import rewards_answer

    tasks = TaskAnalysis(project.task_deck(deck), project.plan(players, play=play))
    return rewards_answer(tasks).on(tasks.deck)


def rewards_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    settings: Settings | None = None,
    play: Play = "best",
) -> "pd.DataFrame":
    """Each card's verdict, with a suggested reward and the range that fits."""
    from balance.views.tasks.rewards import rewards

    project = Project.of(settings)
    return rewards(TaskAnalysis(project.task_deck(deck), project.plan(players, play=play))).frame()


def run_clues(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    players: int = PLAYERS,
    trials: int | None = None,
    seed: int | None = None,
) -> Answer:
    from balance.analysis.clues import ClueAnalysis
    from balance.views.clues.scored import clues_answer

    cards = project.clue_deck(deck)
    return clues_answer(ClueAnalysis(cards, project.plan(players, trials, seed))).on(cards)


def clues_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> "pd.DataFrame":
    """Each clue card's chance of being solved at each position, and who scores what."""
    from balance.analysis.clues import ClueAnalysis
    from balance.views.clues.scores import clues

    project = Project.of(settings)
    return clues(ClueAnalysis(project.clue_deck(deck), project.plan(players, trials, seed))).frame()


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
